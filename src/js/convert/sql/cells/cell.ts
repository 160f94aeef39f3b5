// What the SQL for numbers, levels and dates shares.
//
// SQL cannot read every spelling that the model reads. It reads typed cells and the commonest spellings, and stops at any
// other, so that it never gives a different answer. What a word means is asked of the model's own reader.

import type { CellReader } from "../../../schema/read/cells.js";
import type { Rules, SchemaColumn } from "../../../schema/schema.js";
import type { Dialect } from "../dialects/dialect.js";
import { type Branch, firstOf, isWritable, lookUp, type Step } from "../syntax.js";

export interface CellContext {
  dialect: Dialect;
  column: SchemaColumn;
  rules: Rules;
  read: CellReader;
  /** The column's cell in the user's table. */
  cell: string;
  /** The index of the column's first feature, which also ends the names of its other values. */
  first: number;
}

/** The last step gives the column's features, in order. `NULL` is missing. */
export type CellSteps = (context: CellContext) => Step[];

export const featureName = (feature: number): string => `x${feature}`;

/** The commonest white space. A constant with escapes would differ between the databases. */
export const trimmed = (text: string, { chr }: Dialect): string =>
  `trim(${text}, ' ' || ${[9, 10, 13, 160].map((code) => `${chr}(${code})`).join(" || ")})`;

/** Whether a text is a number as JavaScript writes it. */
export function isDecimal(text: string, { matches }: Dialect): string {
  const fitsAny = (...patterns: string[]): string =>
    patterns.map((pattern) => matches(text, pattern)).join(" OR ");
  const isFaulty = fitsAny("*[^0-9.eE+-]*", "*[.eE]*.*", "*[eE]*[eE]*", "*[^eE][+-]*", "*[eE+-]");
  return `(${fitsAny("#*", "[.+-]#*", "[+-].#*")}) AND NOT (${isFaulty})`;
}

const WORDS = [
  "",
  "na",
  "n/a",
  "<na>",
  "nan",
  "nat",
  "null",
  "none",
  "\\n",
  "?",
  "-",
  "#n/a",
  "true",
  "false",
];
const INFINITIES = ["inf", "-inf", "infinity", "-infinity"];

/** The caller's own words for missing, which come before any other reading of a text. */
export const markerBranches = (text: string, { dialect, column }: CellContext): Branch[] =>
  (column.spelling?.missing ?? [])
    .filter(isWritable)
    .map((word) => [`${text} = ${dialect.text(word)}`, "NULL"]);

/** A text that is no plain number or date: missing, a word with a value, or an error that names the column. */
export function readWord(text: string, expected: string, { dialect, column, read }: CellContext): string {
  const words = [...WORDS, ...INFINITIES].flatMap((word): Branch[] => {
    const value = read(word);
    return value === undefined
      ? []
      : [[dialect.text(word), Number.isNaN(value) ? "NULL" : dialect.number(value)]];
  });
  const message = `${dialect.text(`Column "${column.name}": "`)} || ${text} || '" is not ${expected}.'`;
  // Beyond ASCII there are further digits, and the sign for infinity.
  const isWord = `NOT ${dialect.matches(text, "*[^ -/:-~]*")} AND lower(${text}) NOT LIKE '+inf%'`;
  const missing: Branch[] = [[`${text} IS NULL`, "NULL"]];
  if (column.spelling?.words) missing.push([isWord, "NULL"]);
  return lookUp(`lower(${text})`, words, firstOf(missing, dialect.fail(message)));
}
