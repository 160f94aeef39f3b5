// Settles the type and the spelling of each column of a table.

import type { DateOrder, DecimalMark, Spelling } from "../../core/spelling.js";
import type { ColumnType } from "../../core/types.js";
import { parseNumber } from "../read/numbers.js";
import type { SchemaColumn } from "../schema.js";
import { chooseType } from "./column-type.js";
import {
  agreed,
  chooseFirstYear,
  chooseMark,
  chooseOrder,
  MARKS,
  ORDERS,
  usualOrder,
} from "./conventions.js";
import type { Votes } from "./count.js";
import type { Evidence } from "./evidence.js";
import { Findings } from "./findings.js";
import { monthNames } from "./months.js";

export interface ColumnToType {
  name: string;
  evidence: Evidence;
  /** The type that the caller or the table states. */
  declared?: ColumnType;
  /** What the caller's options say of the spelling. */
  given?: Spelling;
  /** How a model read its column of this name. */
  like?: Partial<Pick<SchemaColumn, "type" | "spelling" | "range">>;
}

/** The file that the cells come from. */
export interface FileFacts {
  lineOf(row: number): number;
  delimiter?: string;
}

export interface Typing {
  type: ColumnType;
  spelling: Spelling;
  /** The part of `spelling` that options or unambiguous cells settle. */
  certain: Spelling;
  findings: Findings;
}

const SERIAL_YEARS = { from: 18_264, to: 54_789 }; // 1950 to 2050

/** Leaves out what is not set, and sorts the keys, so that equal spellings are equal JSON. */
const compact = (spelling: Spelling): Spelling =>
  Object.fromEntries(
    Object.entries(spelling)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );

/** The one mark under which an ambiguous number is in the range that a model was trained on. */
function markInRange(text: string, range?: [number, number]): DecimalMark | undefined {
  const number = parseNumber(text);
  const fitting = MARKS.filter(
    (mark) => number && range && number[mark] >= range[0] && number[mark] <= range[1],
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** A column whose type is chosen. It holds little of the evidence, so that a wide table's is not all kept at once. */
export interface Draft {
  marks?: Votes<DecimalMark>;
  orders?: Votes<DateOrder>;
  /** `table` has the conventions that the table's columns agree on. */
  finish(table: Spelling): Typing;
}

const finished = ({ spelling, certain, ...rest }: Typing): Typing => ({
  ...rest,
  spelling: compact(spelling),
  certain: compact(certain),
});

function draftNumbers(
  { name, evidence, declared, given, like }: ColumnToType,
  typing: Typing,
  delimiter: string,
): Draft {
  const { marks, hasGrouping, least, greatest } = evidence;
  const { spelling, certain, findings } = typing;
  const namedAsDate = !declared && findings.isFile && /(?:^|[\W_])(?:date|datum|at)(?:$|[\W_])/i.test(name);
  if (namedAsDate && least >= SERIAL_YEARS.from && greatest <= SERIAL_YEARS.to && least <= greatest) {
    findings.warn(
      "SERIAL_DATES",
      'may hold a spreadsheet\'s serial dates. If so, make it a date with "types".',
    );
  }
  certain.decimal = given?.decimal ?? agreed(MARKS, [marks]);
  const finish = ({ decimal }: Spelling): Typing => {
    const table = decimal ?? markInRange(marks.ambiguous.text, like?.range);
    const mark = chooseMark(
      marks,
      { option: given?.decimal, like: like?.spelling?.decimal, table },
      delimiter,
      findings,
    );
    // A point is not recorded where it would be assumed, so that plain text and numbers give the same model.
    const isAssumed = mark === "." && !hasGrouping && marks[","].cells === 0 && delimiter !== ";";
    spelling.decimal = isAssumed ? undefined : mark;
    return finished(typing);
  };
  return { marks, finish };
}

function draftDates({ evidence, declared, given, like }: ColumnToType, typing: Typing): Draft {
  const { orders, shortYears, foreignMonths, bare, writtenNumbers } = evidence;
  const { spelling, certain, findings } = typing;
  if (foreignMonths.size > 0) spelling.months = { ...monthNames(foreignMonths), ...like?.spelling?.months };
  if (shortYears.cells > 0) {
    const first = spelling.firstYear ?? chooseFirstYear(evidence);
    spelling.firstYear = first;
    findings.warnAt(
      "SHORT_YEARS",
      shortYears,
      `has a two-digit year, taken to be from ${first} to ${first + 99}.`,
    );
  }
  // Outside a file, a number among dates is milliseconds.
  if (declared && bare.cells > 0 && (findings.isFile || writtenNumbers > 0)) {
    spelling.serial = true;
    certain.serial = true;
  }
  const numbersHaveClock = spelling.serial ? evidence.fractional : declared && evidence.hasOddMilliseconds;
  if (!evidence.hasClock && !numbersHaveClock) spelling.days = true;
  certain.dateOrder = given?.dateOrder ?? agreed(ORDERS, [orders]);
  const usual = usualOrder(evidence);
  const finish = ({ dateOrder: table }: Spelling): Typing => {
    spelling.dateOrder = chooseOrder(
      orders,
      { option: given?.dateOrder, like: like?.spelling?.dateOrder, table },
      usual,
      findings,
    );
    return finished(typing);
  };
  return { orders, finish };
}

export function draftColumn(column: ColumnToType, file?: FileFacts): Draft {
  const { name, evidence, declared, given, like } = column;
  const delimiter = file?.delimiter?.trim() ?? ",";
  const findings = new Findings(name, file?.lineOf);
  const { type, spelling } = chooseType(evidence, { declared, inherited: like?.type }, delimiter, findings);
  const inherited = type === like?.type ? like.spelling : undefined;
  const missing = given?.missing;
  const typing = {
    type,
    spelling: { ...spelling, ...inherited, ...(missing && { missing }) },
    certain: { missing },
    findings,
  };
  if (type === "number") return draftNumbers(column, typing, delimiter);
  return type === "date" ? draftDates(column, typing) : { finish: () => finished(typing) };
}

/** Settles what each column leaves open by the others. */
export function finishColumns(drafts: Draft[]): Typing[] {
  const table = {
    decimal: agreed(
      MARKS,
      drafts.flatMap(({ marks }) => marks ?? []),
    ),
    dateOrder: agreed(
      ORDERS,
      drafts.flatMap(({ orders }) => orders ?? []),
    ),
  };
  return drafts.map(({ finish }) => finish(table));
}

export const typeColumns = (columns: ColumnToType[], file?: FileFacts): Typing[] =>
  finishColumns(columns.map((column) => draftColumn(column, file)));
