// Settles the type and the spelling of each column of a table.

import type { Spelling } from "../../core/spelling.js";
import type { ColumnType } from "../../core/types.js";
import { chooseType } from "./column-type.js";
import { agreed, chooseFirstYear, chooseMark, chooseOrder, MARKS, ORDERS } from "./conventions.js";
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
  like?: { type?: ColumnType; spelling?: Spelling };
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
export const compact = (spelling: Spelling): Spelling =>
  Object.fromEntries(
    Object.entries(spelling)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );

function spellNumbers(
  { name, evidence, declared, given = {}, like }: ColumnToType,
  typing: Typing,
  table: Spelling,
  delimiter: string,
): void {
  const { marks, hasGrouping, least, greatest } = evidence;
  const { spelling, certain, findings } = typing;
  const clues = { option: given.decimal, like: like?.spelling?.decimal, table: table.decimal };
  const mark = chooseMark(evidence, clues, delimiter, findings);
  // A point is not recorded where it would be assumed, so that plain text and numbers give the same model.
  const isAssumed = mark === "." && !hasGrouping && marks[","].cells === 0 && delimiter !== ";";
  spelling.decimal = isAssumed ? undefined : mark;
  certain.decimal = given.decimal ?? agreed(MARKS, [marks]);
  const namedAsDate = !declared && findings.isFile && /(?:^|[\W_])(?:date|datum|at)(?:$|[\W_])/i.test(name);
  if (namedAsDate && least >= SERIAL_YEARS.from && greatest <= SERIAL_YEARS.to && least <= greatest) {
    findings.warn(
      "SERIAL_DATES",
      'may hold a spreadsheet\'s serial dates. If so, make it a date with "types".',
    );
  }
}

function spellDates(
  { evidence, declared, given = {}, like }: ColumnToType,
  typing: Typing,
  table: Spelling,
): void {
  const { orders, shortYears, foreignMonths, bare, writtenNumbers } = evidence;
  const { spelling, certain, findings } = typing;
  const order = chooseOrder(
    evidence,
    { option: given.dateOrder, like: like?.spelling?.dateOrder, table: table.dateOrder },
    findings,
  );
  spelling.dateOrder = order;
  certain.dateOrder = given.dateOrder ?? agreed(ORDERS, [orders]);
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
  if (declared && bare.cells > 0 && (findings.isFile || writtenNumbers > 0))
    spelling.serial = certain.serial = true;
  const hasClock =
    evidence.hasClock || (spelling.serial ? evidence.fractional : declared && evidence.hasOddMilliseconds);
  if (!hasClock) spelling.days = true;
}

export function typeColumns(columns: ColumnToType[], file?: FileFacts): Typing[] {
  const delimiter = file?.delimiter?.trim() ?? ",";
  const typings = columns.map(({ name, evidence, declared, given, like }): Typing => {
    const findings = new Findings(name, file?.lineOf);
    const { type, spelling } = chooseType(evidence, { declared, inherited: like?.type }, delimiter, findings);
    const inherited = type === like?.type ? like.spelling : undefined;
    const missing = given?.missing;
    return {
      type,
      spelling: { ...spelling, ...inherited, ...(missing && { missing }) },
      certain: { missing },
      findings,
    };
  });
  const evidenceOf = (type: ColumnType): Evidence[] =>
    columns.filter((_, index) => typings[index].type === type).map(({ evidence }) => evidence);
  const table = {
    decimal: agreed(
      MARKS,
      evidenceOf("number").map(({ marks }) => marks),
    ),
    dateOrder: agreed(
      ORDERS,
      evidenceOf("date").map(({ orders }) => orders),
    ),
  };
  return typings.map((typing, index) => {
    if (typing.type === "number") spellNumbers(columns[index], typing, table, delimiter);
    if (typing.type === "date") spellDates(columns[index], typing, table);
    return { ...typing, spelling: compact(typing.spelling), certain: compact(typing.certain) };
  });
}
