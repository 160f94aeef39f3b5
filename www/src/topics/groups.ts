// Groups documents by another column.

import type { Column } from "coppice/files";
import { isMissing } from "../format.js";

const BINS = 48;

export interface Group {
  key: number | string;
  rows: number[];
}

export const mean = (rows: number[], value: (row: number) => number): number =>
  rows.reduce((sum, row) => sum + value(row), 0) / rows.length;

function groupBy(rows: number[], keyOf: (row: number) => Group["key"]): Group[] {
  const groups = new Map<Group["key"], number[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return Array.from(groups, ([key, members]) => ({ key, rows: members }));
}

/** By category, by value where a number or date has few, or else in bins of equal width, whose key is their mean value. */
export function groupRows(cells: Column, isMeasure: boolean, counts: boolean[]): Group[] {
  const present = [...counts.keys()].filter((row) => counts[row] && !isMissing(cells[row]));
  if (!isMeasure) return groupBy(present, (row) => String(cells[row]));
  const values = Float64Array.from(cells, Number);
  const rows = present.filter((row) => Number.isFinite(values[row])).sort((a, b) => values[a] - values[b]);
  const exact = groupBy(rows, (row) => values[row]);
  if (exact.length <= BINS) return exact;
  const [low, high] = [values[rows[0]], values[rows[rows.length - 1]]];
  return groupBy(rows, (row) =>
    Math.min(BINS - 1, Math.floor((BINS * (values[row] - low)) / (high - low))),
  ).map((bin) => ({
    key: mean(bin.rows, (row) => values[row]),
    rows: bin.rows,
  }));
}
