// Numbers and tables for people to read.

import { printable } from "../io/terminal.js";

export const count = (value: number, noun: string): string =>
  `${value.toLocaleString("en")} ${noun}${value === 1 ? "" : "s"}`;

/** Four digits, or all that are before the point. */
export function figure(value: number): string {
  if (!Number.isFinite(value)) return "-";
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Lines with their cells in columns. `alignment` has `l` or `r` for each column. */
export function table(alignment: string, rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = Array.from(alignment, (_, at) =>
    cells.reduce((most, row) => Math.max(most, row[at].length), 0),
  );
  const pad = (cell: string, at: number): string =>
    alignment[at] === "l" ? cell.padEnd(widths[at]) : cell.padStart(widths[at]);
  return cells.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd());
}
