import type { Step } from "../syntax.js";

/** A column that the query adds to the table's. */
export interface AddedColumn {
  /** Quoted. */
  name: string;
  /** The name of a number in the last step. */
  value: string;
  /** Turns that number into the column's cell, if it is not the cell itself. */
  decode?(value: string): string;
}

/** What differs between the databases. Parameters that are not described are SQL expressions. */
export interface Dialect {
  title: string;
  /** The most values that one step may have. */
  mostValues: number;
  /** A model with more splits and trees than this is written by `walk.ts`, and not as CASE expressions. */
  mostCases?: number;
  /** The database cuts a name after this many bytes. */
  longestName?: number;
  /** The names of functions. */
  greatest: string;
  least: string;
  position: string;
  chr: string;

  /** A float64 constant. NaN is `NULL` where the database has none. */
  number(value: number): string;
  /** A text constant. */
  text(value: string): string;
  toDouble(value: string): string;
  /** Whether a text fits a pattern, which has only `*`, `#` for a digit, `[...]`, `[^...]` and plain characters. */
  matches(text: string, pattern: string): string;
  /** Stops the query with a message. It has the type of a number. */
  fail(message: string): string;

  /** A cell of any type as text. */
  cellText(cell: string): string;
  /** The same, with dates and times in ISO 8601 whatever the session's settings. */
  cellIsoText(cell: string): string;
  /** A cell that is stored as a number or a boolean, and `NULL` for any other. */
  cellNumber(cell: string): string;
  /** Whether a cell is stored as an instant, so that the zone in its text is only the session's. */
  isInstant?(cell: string): string;
  /** The seconds since 1970 of a text `YYYY-MM-DD HH:MM:SS`. An impossible date is `NULL` or an error. */
  seconds(text: string): string;
  /** The month or the day of the month of a whole number of days since 1970. */
  calendarPart(part: "month" | "day", days: string): string;

  /** The whole query. The first step reads the cells of `SOURCE`. */
  query(table: string, steps: Step[], added: AddedColumn[]): string;
}

export const addedList = (
  added: AddedColumn[],
  valueAt: (value: string, index: number) => string,
): string[] =>
  added.map(({ name, value, decode = String }, index) => `${decode(valueAt(value, index))} AS ${name}`);
