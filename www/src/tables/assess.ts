import { evaluate, type Label, predictTable, type Scores, type TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { isMissing } from "../format.js";
import { largest } from "../largest.js";
import { hasIntervals, INTERVAL_LEVEL } from "./decision.js";
import type { Split } from "./split.js";

const WORST_ROWS = 8;

/** How a model does on the rows that it never saw. */
export interface Assessment extends Split {
  scores: Scores;
  /** The model's classes, and then any that only the held-out rows have. Amounts have none. */
  labels?: Label[];
  /** For each held-out row: its value, or the index of its class in `labels`. */
  actual: Float64Array;
  /** For each held-out row: its value, or a probability for each of the model's classes. */
  predicted: Float64Array;
  /** For each held-out row: the low and the high end of its interval. */
  bounds?: Float64Array;
  /** The held-out rows with the largest errors, worst first. */
  worst: number[];
}

/** A column's numbers, or with `labels` the index of each row's class. */
export function outcomesOf(frame: Frame, target: string, labels?: Label[]): Float64Array {
  const indices = new Map(labels?.map((label, index) => [String(label), index]));
  return Float64Array.from(frame.column(target), (cell) =>
    isMissing(cell) ? Number.NaN : Number(labels ? indices.get(String(cell)) : cell),
  );
}

/** The probability that a held-out row got for a class. One that the model never saw got none. */
export function chanceOf(
  { actual, predicted }: Pick<Assessment, "actual" | "predicted">,
  row: number,
  index: number,
): number {
  const classes = predicted.length / actual.length;
  return index < classes ? predicted[row * classes + index] : 0;
}

export async function assess(
  model: TreeModel,
  parts: Split,
  target: string,
  signal: AbortSignal,
): Promise<Assessment> {
  const { heldOut } = parts;
  const scores = await evaluate(model, heldOut, { target, signal });
  const labels = scores.classes?.map(({ label }) => label);
  const output = labels ? "probability" : "value";
  const predicted = (await predictTable(model, heldOut, { output, signal })) as Float64Array;
  const bounds = hasIntervals(model)
    ? await predictTable(model, heldOut, { output: "interval", level: INTERVAL_LEVEL, signal })
    : undefined;
  const actual = outcomesOf(heldOut, target, labels);
  const miss = (row: number): number =>
    labels ? -chanceOf({ actual, predicted }, row, actual[row]) : Math.abs(predicted[row] - actual[row]);
  return {
    ...parts,
    scores,
    labels,
    actual,
    predicted,
    bounds,
    worst: largest(actual.length, WORST_ROWS, miss),
  };
}
