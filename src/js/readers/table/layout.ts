// Where the table is among the first rows of a file, and which of them name the columns.

import { tidy } from "../../frame/tidy.js";
import { isBlank, meansNoNumber } from "../../schema/read/cells.js";
import { describesColumns, hasRowNames, isImportIds, isLabel, joinHeaders, pivotNames } from "./header.js";
import { filled, isDate, isSpaced, isValue, isYear, usualWidth, valueColumns } from "./sample.js";

/** Indices into the first rows of a file. */
export interface Layout {
  /** The first row that is neither blank nor a title. */
  top: number;
  /** The first row below the header and the rows that belong to it. */
  body: number;
  /** The columns' names, if there is a header. */
  names?: string[];
  /** A row below the header that gives units or descriptions. */
  units?: number;
}

const MOST_PIVOT_LEVELS = 4;

/** Whether a row could be a header. Besides words, it may hold years, or the 0, 1, 2 that pandas writes. */
function looksLikeNames(row: string[]): boolean {
  const values = row.filter((cell) => isValue(cell));
  if (values.length < 2) return values.length === 0;
  const step = (index: number): number => Number(values[index]) - Number(values[index - 1]);
  const years = values.every((cell, i) => isYear(cell) && (i === 0 || step(i) !== 0));
  return years || values.every((cell, i) => cell === String(i));
}

/** The first of `rows` that is no title, and whether it looks like a header. */
function findTop(
  rows: string[][],
  beforeGap: (row: string[]) => boolean,
): { top: number; isHeader: boolean } {
  const split = rows.filter((row) => row.length > 1);
  const [width] = usualWidth(split.length > 1 ? split : rows);
  // A title is told from a header mainly by having fewer filled cells than the table's fullest row.
  const fullest = rows.reduce((most, row) => (row.length === width ? Math.max(most, filled(row)) : most), 0);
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
  // Years or dates may name columns of other numbers.
  const namesPeriods = (at: number): boolean =>
    numeric.every(
      (c) =>
        !isValue(rows[at][c]) ||
        [isYear, isDate].some((is) => is(rows[at][c]) && isValue(rows[at + 1]?.[c]) && !is(rows[at + 1][c])),
    );
  const isHeader = (at: number): boolean => namesPeriods(at) || !isData(rows[at]);
  // What looked like a title directly above the data is the header, or a sparse first row.
  while (top > 0 && !isHeader(top) && rows[top - 1].length > 1 && !rows[top - 1][0].startsWith("#")) top--;
  return { top, isHeader: isHeader(top) };
}

/** The layout of `rows`, none of which is blank, if the header is on `top`. */
function headerAt(rows: string[][], top: number): Layout {
  const [names, next] = [rows[top], rows[top + 1] ?? []];
  const ids = [top + 1, top + 2].find((at) => isImportIds(rows[at]));
  if (ids) return { top, body: ids + 1, names, units: top + 1 };
  if (hasRowNames(names, rows.slice(top + 1))) return { top, body: top + 1, names: ["", ...names] };
  const numeric = valueColumns(rows.slice(top + 1), names.length);
  const isUnits =
    !numeric.some((c) => isValue(next[c])) && describesColumns(next, names, rows.slice(top + 2), numeric);
  return isUnits ? { top, body: top + 2, names, units: top + 1 } : { top, body: top + 1, names };
}

/** Whether the row below `top` is the real header, with group names or a title as wide as the table above it. */
function isAboveHeader(rows: string[][], top: number, beforeGap: (row: string[]) => boolean): boolean {
  const [row, next] = [rows[top], rows[top + 1] ?? []];
  const numeric = valueColumns(rows.slice(top + 1), next.length);
  const labels = numeric.filter((c) => isLabel(next[c])).length;
  if (labels === 0 || numeric.some((c) => isValue(next[c])) || isImportIds(rows[top + 2])) return false;
  // An index without a name leaves a whole header one cell short.
  const names = new Set(row.filter((cell) => !isBlank(cell))).size + (isBlank(row[0]) ? 1 : 0);
  const groupsAbove =
    row.length >= next.length && names < new Set(next.filter((cell) => !isBlank(cell))).size;
  // A comment, or a title with commas in it, may split into as many cells as the table has.
  const isProse = isSpaced(row) && !isSpaced(next);
  return (
    groupsAbove || ((beforeGap(row) || isProse || row.length < next.length) && labels === numeric.length)
  );
}

function guessLayout(rows: string[][], beforeGap: (row: string[]) => boolean, header?: boolean): Layout {
  for (let at = 2; header !== false && at <= MOST_PIVOT_LEVELS && at + 1 < rows.length; at++) {
    const names = pivotNames(rows.slice(0, at), rows[at], rows.slice(at + 1));
    if (names) return { top: 0, body: at + 1, names };
  }
  const { top, isHeader } = findTop(rows, beforeGap);
  // The rows of a header in two parts have gaps, so both may have been taken for titles.
  for (let at = 0; header !== false && at <= top && at + 2 < rows.length; at++) {
    const names = !beforeGap(rows[at]) && joinHeaders(rows[at], rows[at + 1], rows.slice(at + 2));
    if (names) return { top: at, body: at + 2, names };
  }
  if (!(header ?? isHeader)) return { top, body: top };
  return headerAt(rows, isAboveHeader(rows, top, beforeGap) ? top + 1 : top);
}

/** `known` are names that the header is expected to have. */
export function findLayout(sample: string[][], header?: boolean, known?: ReadonlySet<string>): Layout {
  const places = sample.flatMap((row, at) => (filled(row) > 0 ? [at] : []));
  // A table that starts further right is laid out like one that does not.
  const left = Math.min(...places.map((at) => sample[at].findIndex((cell) => !isBlank(cell))));
  const rows = places.map((at) => sample[at].slice(left));
  const beforeGap = (row: string[]): boolean =>
    filled(sample[places[rows.indexOf(row)] + 1] ?? ["end"]) === 0;
  const isKnown = (row: string[]): boolean =>
    new Set(row.map(tidy).filter((cell) => known?.has(cell))).size * 2 > (known?.size ?? 0);
  const guess = guessLayout(rows, beforeGap, header);
  const knownAt = known && header !== false && !isKnown(guess.names ?? []) ? rows.findIndex(isKnown) : -1;
  const { top, body, names, units } = knownAt < 0 ? guess : headerAt(rows, knownAt);
  return {
    top: places[top],
    body: body > top ? places[body - 1] + 1 : places[top],
    names: names && new Array<string>(left).fill("").concat(names.map(tidy)),
    units: units && places[units],
  };
}
