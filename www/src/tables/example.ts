import { isMissing, isoDate } from "../format.js";
import type { TreeResult } from "../store.js";

export type PlainCell = string | number | null;

/** A held-out row as plain JSON cells, in the order of the features. Without data, every cell is missing. */
export function exampleRow({ model, origin }: TreeResult, row = 0): PlainCell[] {
  return model.features.map(({ name }) => {
    const cell = origin?.heldOut.column(name)[row];
    if (isMissing(cell)) return null;
    return cell instanceof Date ? isoDate(cell) : typeof cell === "number" ? cell : String(cell);
  });
}
