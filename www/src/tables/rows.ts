import type { Label, TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { isMissing } from "../format.js";

/** A row as JSON, which can go to a worker, into a form or into code. */
export type PlainRow = Record<string, Label | null>;

/** The model's columns of some rows. A date stays as it was written, since a `Date` would lose its own clock. */
export function plainRows({ features }: TreeModel, frame: Frame, rows: number[]): PlainRow[] {
  const some = frame.take(rows);
  const columns = features.map(({ name, type }) => {
    const cells = some.column(name);
    const values = type === "date" ? some.text(name) : cells;
    return rows.map((_, row) => (isMissing(cells[row]) ? null : (values[row] as Label)));
  });
  return rows.map((_, row) => Object.fromEntries(features.map(({ name }, at) => [name, columns[at][row]])));
}

/** Whether a column holds only whole numbers, such as years or counts. */
export function isWhole(frame: Frame | undefined, name: string): boolean {
  const cells = frame?.column(name);
  return cells instanceof Float64Array && cells.every((cell) => Number.isInteger(cell) || Number.isNaN(cell));
}
