// What the rules of layout ask about a few rows of text.

import { isBlank, meansNoNumber } from "../../schema/read/cells.js";
import { monthOf, splitDate } from "../../schema/read/dates.js";
import { parseNumber } from "../../schema/read/numbers.js";
import { foreignMonth } from "../../schema/typing/months.js";
import type { WrittenRow } from "./rows.js";

export const SAMPLE_ROWS = 100;

/** The row as a CSV file has it, with at least `width` cells. */
export const asText = (row: WrittenRow, width = 0): string[] =>
  Array.from({ length: Math.max(width, row.length) }, (_, column) => String(row[column] ?? ""));

export const filled = (row: string[]): number =>
  row.reduce((count, cell) => count + (isBlank(cell) ? 0 : 1), 0);

/** Whether a space follows every separator, as it does the commas of a sentence. */
export const isSpaced = (row: string[]): boolean =>
  row.length > 1 && row.slice(1).every((cell) => cell[0] === " ");

export const wordCount = (cell = ""): number => cell.trim().split(/\s+/, 10).length;

export function isDate(cell = ""): boolean {
  const parts = splitDate(cell.trim());
  // A name such as "Sales 2024" has the layout of a date.
  return (
    !!parts && (!parts.date || monthOf(parts.date.m) > 0 || foreignMonth(parts.date.m.toLowerCase()) > 0)
  );
}

/** Whether a cell is a number, a date or a time. */
export const isValue = (cell = ""): boolean => isDate(cell) || parseNumber(cell.trim()) !== undefined;

export const isYear = (cell = ""): boolean => /^\s*(19|20)\d\d\s*$/.test(cell);

export const hasNoValue = (cell = ""): boolean => isBlank(cell) || meansNoNumber(cell.trim());

/** The commonest length of a row, and how many have it. On a tie, the first that has several cells. */
export function usualWidth(rows: string[][]): [width: number, count: number] {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  let usual: [number, number] = [1, 0];
  for (const entry of counts)
    if (entry[1] > usual[1] || (entry[1] === usual[1] && usual[0] === 1)) usual = entry;
  return usual;
}

/** For each column, the share of its cells in the first of `rows` that are values; NaN if it has none. */
export function valueShares(rows: string[][], width: number): number[] {
  const few = rows.slice(0, Math.max(2, Math.min(20, 5000 / width)));
  return Array.from({ length: width }, (_, column) => {
    const cells = few.map((row) => row[column]).filter((cell) => !hasNoValue(cell));
    return cells.filter((cell) => isValue(cell)).length / cells.length;
  });
}

/** The columns in which most of `rows` hold numbers or dates. */
export const valueColumns = (rows: string[][], width: number): number[] =>
  valueShares(rows, width).flatMap((share, column) => (share > 0.5 ? [column] : []));
