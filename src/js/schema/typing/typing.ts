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
  isContradicted,
  MARKS,
  ORDERS,
  usualOrder,
} from "./conventions.js";
import type { Votes } from "./count.js";
import { Evidence } from "./evidence.js";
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
  /** The part that options settle. */
  given: Spelling;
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
  /** Whether any cell, even in a column of strings, could be a number with a decimal comma. */
  hasCommas: boolean;
  marks?: Votes<DecimalMark>;
  orders?: Votes<DateOrder>;
  /** `table` has the conventions that the table's columns agree on, and `hasCommas` says whether any has commas. */
  finish(table: Spelling, hasCommas: boolean): Typing;
}

const finished = ({ spelling, certain, given, ...rest }: Typing): Typing => ({
  ...rest,
  spelling: compact(spelling),
  certain: compact(certain),
  given: compact(given),
});

/** The cells that the caller calls missing. A later file may have them, and be read without that option. */
function evidenceOfMissing(given?: Spelling): Evidence | undefined {
  if (!given?.missing) return undefined;
  const evidence = new Evidence();
  for (const text of given.missing) evidence.add(text, 1, 0);
  return evidence;
}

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
  const votes = [marks, evidenceOfMissing(given)?.marks];
  const finish = ({ decimal }: Spelling, hasCommas: boolean): Typing => {
    const table = decimal ?? markInRange(marks.ambiguous.text, like?.range);
    const mark = chooseMark(
      marks,
      { option: given?.decimal, like: like?.spelling?.decimal, table },
      delimiter,
      findings,
    );
    if (marks.ambiguous.cells > 0 && isContradicted(MARKS, mark, votes)) spelling.mixed = true;
    // A point is not recorded where it would be assumed, so that plain text and numbers give the same model.
    // It would not be in a file of a few of these rows, if another column had commas and this one only `1.234`.
    const isInDoubt = hasGrouping || marks[","].cells > 0 || (hasCommas && marks.ambiguous.cells > 0);
    spelling.decimal = mark === "." && !isInDoubt && delimiter !== ";" ? undefined : mark;
    return finished(typing);
  };
  return { marks, finish, hasCommas: isContradicted(MARKS, ".", votes) };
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
  const votes = [orders, evidenceOfMissing(given)?.orders];
  const finish = ({ dateOrder: table }: Spelling): Typing => {
    spelling.dateOrder = chooseOrder(
      orders,
      { option: given?.dateOrder, like: like?.spelling?.dateOrder, table },
      usual,
      findings,
    );
    if (orders.ambiguous.cells > 0 && isContradicted(ORDERS, spelling.dateOrder, votes))
      spelling.mixed = true;
    return finished(typing);
  };
  return { orders, finish, hasCommas: evidence.marks[","].cells > 0 };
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
    given: given ?? {},
    findings,
  };
  if (type === "number") return draftNumbers(column, typing, delimiter);
  if (type === "date") return draftDates(column, typing);
  return { finish: () => finished(typing), hasCommas: evidence.marks[","].cells > 0 };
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
  const hasCommas = drafts.some((draft) => draft.hasCommas);
  return drafts.map(({ finish }) => finish(table, hasCommas));
}

export const typeColumns = (columns: ColumnToType[], file?: FileFacts): Typing[] =>
  finishColumns(columns.map((column) => draftColumn(column, file)));
