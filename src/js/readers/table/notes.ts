// Notes below a table, such as its source.

import { isBlank } from "../../schema/read/cells.js";
import { filled, hasNoValue, isSpaced, isValue, valueColumns, wordCount } from "./sample.js";

/** Starts that mark a note even below a column of sentences. */
const SURE_NOTE =
  /^(?:(?:data )?sources?|(?:foot)?notes?|quellen?|fuente|fonte|bron|hinweis|anmerkung(?:en)?) ?:|^©|^```$|^copyright\b|^\(?\d+ (?:rows?|records?)\b/i;
/** A comment, a footnote's mark, a rule, or a label and its text. */
const LIKELY_NOTE = /^(?:#+ |\*+ ?\p{L}|[-=_]{4}|\p{L}[\p{L} ]{1,30}:(?: |$))/u;

const firstFilled = (row: string[]): number => row.findIndex((cell) => !isBlank(cell));

/**
 * Where the notes start among the last `rows` of a table, none of which is blank; their length if there are none.
 * `followsGap` says for each whether a blank row comes before it.
 */
export function findNotes(rows: string[][], followsGap: boolean[], width: number): number {
  const numeric = valueColumns(rows, width);
  const isLone = (row: string[]): boolean => filled(row) === 1;
  // In one column of text, anything can be a cell.
  if (numeric.length === 0 && rows.every(isLone)) return rows.length;
  const mayBeNote = (row: string[]): boolean =>
    !numeric.some((c) => isValue(row[c]) && !isSpaced(row)) &&
    (isLone(row) ||
      row.length !== width ||
      (isSpaced(row) && !isSpaced(rows[0])) ||
      numeric.some((c) => !hasNoValue(row[c]) && !isValue(row[c])));
  const startsNotes = (at: number): boolean => {
    const [row, above] = [rows[at], rows.slice(0, at)];
    const column = firstFilled(row);
    const text = row[column].trim();
    const isLikeRows = (test: (cell: string) => boolean): boolean =>
      above.some((other) => test(other[column]?.trim() ?? ""));
    if (SURE_NOTE.test(text)) return !isLikeRows((cell) => SURE_NOTE.test(cell));
    // A row with one cell is data where other rows have only that cell, or it is the column's kind of text.
    const isUsual =
      !numeric.includes(column) && above.some((other) => isLone(other) && firstFilled(other) === column);
    if (isUsual || !(isLone(row) || (isSpaced(row) && !isSpaced(rows[0])) || text.endsWith(":")))
      return false;
    if (followsGap[at] && !followsGap.slice(1, at).includes(true) && width > 1) return true;
    if (isLikeRows((cell) => wordCount(cell) > 2 || LIKELY_NOTE.test(cell))) return false;
    return LIKELY_NOTE.test(text) || wordCount(row.join(" ")) > (numeric.includes(column) ? 2 : 4);
  };
  let at = Math.max(1, rows.findLastIndex((row) => !mayBeNote(row)) + 1);
  while (at < rows.length && !startsNotes(at)) at++;
  return Math.min(at, rows.length);
}
