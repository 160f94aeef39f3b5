import type { Explanation, TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { plainRows } from "../rows.js";
import { ask } from "../worker/ask.js";

const FEWEST_ROWS = 12;
const PATIENCE_MS = 4000;

/** Explains `rows` in turn. A model that is slow to explain gets through only the first of them. */
export async function explainRows(
  model: TreeModel,
  frame: Frame,
  rows: number[],
  options: Parameters<TreeModel["explain"]>[1],
  signal: AbortSignal,
): Promise<Explanation[]> {
  const explanations: Explanation[] = [];
  const deadline = performance.now() + PATIENCE_MS;
  for (const row of plainRows(model, frame, rows)) {
    if (explanations.length >= FEWEST_ROWS && performance.now() > deadline) break;
    explanations.push(await ask(model, signal, "explain", row, options));
  }
  return explanations;
}
