// Where the table is in the file: its separator, and which of the first rows name the columns.

import { tidy } from "../../frame/tidy.js";
import { isBlank, meansNoNumber } from "../../schema/read/cells.js";
import { monthOf, splitDate } from "../../schema/read/dates.js";
import { parseNumber } from "../../schema/read/numbers.js";
import { foreignMonth } from "../../schema/typing/months.js";
import { parseRows } from "./records.js";

export const SAMPLE_ROWS = 100;
/** The earlier wins a tie. Commas come late, since they also turn up in numbers and prose. */
const DELIMITERS = ["\t", ";", ",", "|"];
/** Stands in for the separator of a file with one column. */
export const NO_DELIMITER = "\uFFFF";

const filled = (row: string[]): number => row.reduce((count, cell) => count + (isBlank(cell) ? 0 : 1), 0);

function isValue(cell = ""): boolean {
  const parts = splitDate(cell.trim());
  // A name such as "Sales 2024" has the layout of a date.
  const isDate =
    parts && (!parts.date || monthOf(parts.date.m) > 0 || foreignMonth(parts.date.m.toLowerCase()) > 0);
  return isDate || parseNumber(cell.trim()) !== undefined;
}

const isYear = (cell = ""): boolean => /^\s*(19|20)\d\d\s*$/.test(cell);

/** The commonest length of a row, and how many have it. On a tie, the first that has several cells. */
function usualWidth(rows: string[][]): [width: number, count: number] {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  let usual: [number, number] = [1, 0];
  for (const entry of counts)
    if (entry[1] > usual[1] || (entry[1] === usual[1] && usual[0] === 1)) usual = entry;
  return usual;
}

export function findDelimiter(sample: string): string {
  const rowsBy = (delimiter: string): string[][] =>
    parseRows(sample, delimiter)
      .data.slice(0, SAMPLE_ROWS)
      .filter((row) => filled(row) > 0);
  const lines = rowsBy(NO_DELIMITER).map(([line]) => line.trim());
  const isNumberColumn =
    lines.length > 1 && !/[,;\t|]/.test(lines[0]) && lines.slice(1).every((line) => parseNumber(line));
  if (isNumberColumn) return NO_DELIMITER;

  let [best, bestShare] = [NO_DELIMITER, 0];
  for (const delimiter of DELIMITERS) {
    const rows = rowsBy(delimiter);
    const split = rows.filter((row) => row.length > 1);
    const [, count] = usualWidth(split);
    // If the first line does not split, the file may be one column of prose, so most rows must agree in
    // width.
    const body = rows.length - rows.indexOf(split[0]);
    const isTable = split.length > 0 && (body === rows.length || (count > 1 && count >= 0.75 * body));
    if (isTable && count / rows.length > bestShare) [best, bestShare] = [delimiter, count / rows.length];
  }
  // The parser sees a quote only at the very start of a cell, so a space before it must belong to the
  // separator.
  const spaced = `${best} `;
  if (!sample.includes(`${spaced}"`)) return best;
  const share = (rows: string[][]): number =>
    usualWidth(rows.filter((row) => row.length > 1))[1] / rows.length;
  return share(rowsBy(spaced)) >= bestShare ? spaced : best;
}

/** Whether a row could be a header. Besides words, it may hold years, or the 0, 1, 2 that pandas writes. */
function looksLikeNames(row: string[]): boolean {
  const values = row.filter((cell) => isValue(cell));
  if (values.length < 2) return values.length === 0;
  const step = (index: number): number => Number(values[index]) - Number(values[index - 1]);
  const years = values.every((cell, i) => isYear(cell) && (i === 0 || step(i) !== 0));
  return years || values.every((cell, i) => cell === String(i));
}

/** The columns in which most of `rows` hold numbers or dates. */
function valueColumns(rows: string[][], width: number): number[] {
  const few = rows.slice(0, Math.max(2, Math.min(20, 5000 / width)));
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const cells = few.map((row) => row[column]?.trim()).filter((cell) => cell && !meansNoNumber(cell));
    return cells.filter((cell) => isValue(cell)).length * 2 > cells.length;
  });
}

/** Indices into the first rows of a file. */
export interface CsvLayout {
  /** The first row that is neither blank nor a title. */
  top: number;
  hasHeader: boolean;
  /** A row of units below the header. */
  units?: number;
}

/** `known` are names that the header is expected to have. */
export function findLayout(sample: string[][], header?: boolean, known?: ReadonlySet<string>): CsvLayout {
  const layout = guessLayout(sample, header);
  const isHeader = (row: string[]): boolean =>
    new Set(row.map(tidy).filter((cell) => known?.has(cell))).size * 2 > (known?.size ?? 0);
  const top = known && header !== false ? sample.findIndex(isHeader) : -1;
  return top < 0 || (top === layout.top && layout.hasHeader) ? layout : { top, hasHeader: true };
}

function guessLayout(sample: string[][], header?: boolean): CsvLayout {
  const rows = sample.filter((row) => filled(row) > 0);
  const firstSplit = rows.findIndex((row) => row.length > 1);
  const [width] = usualWidth(firstSplit > 0 && firstSplit < rows.length - 1 ? rows.slice(firstSplit) : rows);
  // A title is told from a header mainly by having fewer filled cells than the table's fullest row.
  const fullest = rows.reduce((most, row) => (row.length === width ? Math.max(most, filled(row)) : most), 0);
  const beforeGap = (row: string[]): boolean => filled(sample[sample.indexOf(row) + 1] ?? ["end"]) === 0;
  const isTitle = (row: string[]): boolean => {
    if (row.length !== width && row[0].startsWith("#")) return true;
    const count = filled(row);
    if (count >= fullest) return width > 1 && row[0].endsWith(":") && !looksLikeNames(row);
    if (row.length < fullest)
      return count < Math.max(2, fullest - 1) || beforeGap(row) || !looksLikeNames(row);
    const onlyLacksIndexName = isBlank(row[0]) && count === fullest - 1;
    return !onlyLacksIndexName && (count * 2 <= fullest || row[0].endsWith(":") || beforeGap(row));
  };

  let top = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  const numeric = valueColumns(rows.slice(top + 1), width);
  const isData = (row: string[]): boolean =>
    !looksLikeNames(row) &&
    numeric.length > 0 &&
    numeric.some((c) => isValue(row[c])) &&
    numeric.every((c) => isValue(row[c]) || (row[c] ? meansNoNumber(row[c].trim()) : c > 0));
  // What looked like a title directly above the data is the header, or a sparse first row.
  while (top > 0 && isData(rows[top]) && rows[top - 1].length > 1 && !rows[top - 1][0].startsWith("#")) top--;
  const namesYears = numeric.every(
    (c) => !isValue(rows[top][c]) || (isYear(rows[top][c]) && !isYear(rows[top + 1][c])),
  );
  const hasHeader = header ?? (namesYears || !isData(rows[top]));

  // Words above the numbers in the second row are either the real header or the columns' units.
  const next = rows[top + 1];
  const isLabel = (cell = ""): boolean =>
    !isBlank(cell) && !/\d\d|^\d/.test(cell) && !meansNoNumber(cell.trim());
  const labels = next ? numeric.filter((c) => isLabel(next[c])).length : 0;
  let units: number | undefined;
  if (hasHeader && labels > 0 && !numeric.some((c) => isValue(next[c]))) {
    const groupsAbove = filled(rows[top]) < filled(next) || new Set(rows[top]).size < new Set(next).size;
    // A comment, or a title with commas in it, may split into as many cells as the table has.
    const isSpaced = (row: string[]): boolean =>
      row.length > 1 && row.slice(1).every((cell) => cell[0] === " ");
    const isProse = isSpaced(rows[top]) && !isSpaced(next);
    const titleAbove = (beforeGap(rows[top]) || isProse) && labels === numeric.length;
    if (groupsAbove || titleAbove) top++;
    else if (labels > 1 || labels === filled(next)) units = sample.indexOf(next);
  }
  return { top: sample.indexOf(rows[top]), hasHeader, units };
}
