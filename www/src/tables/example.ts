import { goldenFraction } from "../largest.js";
import type { TreeResult } from "../store.js";
import { type PlainRow, plainRows } from "./rows.js";
import { ask } from "./worker/ask.js";

/** One of a series of held-out rows from all over the table. Without data, it is a row that is typical of the model. */
export async function exampleRow(
  { model, origin }: TreeResult,
  signal: AbortSignal,
  place = 0,
): Promise<PlainRow> {
  if (!origin) return ask(model, signal, "typicalRow");
  const { heldOut } = origin;
  return plainRows(model, heldOut, [Math.floor(heldOut.length * goldenFraction(place))])[0];
}
