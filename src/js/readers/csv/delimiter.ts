// Finds a file's separator from its first rows.

import { parseNumber } from "../../schema/read/numbers.js";
import { filled, isSpaced, isValue, SAMPLE_ROWS, usualWidth, valueColumns } from "../table/sample.js";
import { Escapes } from "./escapes.js";
import { NO_DELIMITER, parseRows } from "./records.js";

/** The earlier wins a tie. Commas come late, since they also turn up in numbers and prose. */
const DELIMITERS = ["\t", ";", ",", "|"];

/**
 * Whether rows that split below a first line that does not are one column of sentences, names or addresses
 * under its name. Otherwise they are a table under a title.
 */
function isOneColumn(rows: string[][], split: string[][]): boolean {
  const numeric = valueColumns(split.slice(1), split[0].length);
  if (numeric.some((column) => !isValue(split[0][column]))) return false;
  if (split.filter(isSpaced).length * 2 > split.length) return true;
  return numeric.length === 0 && rows[1] === split[0] && /^\p{Ll}[\p{L}\d_]*$/u.test(rows[0][0]);
}

export function findDelimiter(sample: string, escapeMark?: string): string {
  const rowsBy = (delimiter: string): string[][] =>
    parseRows(escapeMark ? new Escapes(escapeMark, delimiter).hide(sample) : sample, delimiter)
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
    const mayBeProse = delimiter === "," || delimiter === ";";
    const isUnderTitle = (): boolean =>
      count > 1 && count >= 0.75 * body && !(mayBeProse && isOneColumn(rows, split));
    const isTable = split.length > 0 && (body === rows.length || isUnderTitle());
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
