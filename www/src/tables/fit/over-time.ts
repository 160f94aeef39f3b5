// Puts a table's rows in order of time, for the chart of a backtest.

import type { Frame } from "coppice/files";
import { isMissing } from "../../format.js";
import { extent } from "../../largest.js";

const MOST_POINTS = 500;

export const timesOf = (frame: Frame, time: string): Float64Array =>
  Float64Array.from(frame.column(time), (cell) => (isMissing(cell) ? Number.NaN : Number(cell)));

/** The rows of each time, in order. With too many times, neighbours are joined into periods. */
export function periodsOf(times: Float64Array, rows: number[]): number[][] {
  const dated = rows.filter((row) => !Number.isNaN(times[row])).sort((a, b) => times[a] - times[b]);
  const distinct = new Set(dated.map((row) => times[row]));
  const [first, last] = extent(distinct);
  const periodOf = (time: number): number =>
    distinct.size > MOST_POINTS ? Math.round((MOST_POINTS * (time - first)) / (last - first)) : time;
  const periods: number[][] = [];
  dated.forEach((row, at) => {
    if (at === 0 || periodOf(times[row]) !== periodOf(times[dated[at - 1]])) periods.push([]);
    periods[periods.length - 1].push(row);
  });
  return periods;
}

/** Of the `candidates`, the column that tells series apart: each of its values has each time once. */
export function seriesColumn(frame: Frame, times: Float64Array, candidates: string[]): string | undefined {
  const distinct = new Set(times).size;
  if (distinct === times.length) return undefined;
  return candidates.find((name) => {
    const cells = Array.from(frame.column(name), String);
    const isShared = new Set(cells).size * 2 <= cells.length;
    return isShared && new Set(cells.map((cell, row) => `${times[row]} ${cell}`)).size === cells.length;
  });
}
