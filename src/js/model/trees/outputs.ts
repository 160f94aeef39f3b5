// Turns a tree model's outputs into what the caller gets. With two classes there is one output, the second's.

import { CoppiceError, refuseOption, show } from "../../core/errors.js";
import type { Label } from "../../core/types.js";
import { asLevel } from "../../schema/read/cells.js";
import type { Schema } from "../../schema/schema.js";
import type { Intervals } from "./intervals.js";
import { BATCH_OPTIONS, type BatchOptions, INTERVAL_OPTIONS } from "./options.js";

export function classesOf({ classes, task }: Schema): Label[] {
  if (classes) return classes;
  throw new CoppiceError("INVALID_OPTION", `A ${task} model has no classes or probabilities.`);
}

export function classIndex(schema: Schema, label: unknown): number {
  const classes = classesOf(schema);
  let index = classes.indexOf(label as Label);
  if (index < 0) index = classes.map(String).indexOf(asLevel(label) as string);
  if (index >= 0) return index;
  const known = classes.slice(0, 20).map(show).join(", ") + (classes.length > 20 ? ", …" : "");
  const hint = typeof label === "object" ? " Options come after the label." : "";
  refuseOption("label", `The label ${show(label)} is not one of the classes: ${known}.${hint}`);
}

/** The index of the class whose probability is asked for: that of `label`, or else the positive one. */
export function probabilityIndex(schema: Schema, label: unknown): number {
  const index = label === undefined ? schema.positive : classIndex(schema, label);
  if (index !== undefined) return index;
  const reason = classesOf(schema).length > 2 ? "more than two classes" : 'no "positive" class';
  refuseOption("label", `With ${reason}, probability needs a label.`);
}

/** The index of the class that a row's margins predict. They are the `outputs` values from `at` on. */
export function predictedClass(margins: ArrayLike<number>, at: number, outputs: number): number {
  if (outputs === 1) return margins[at] > 0 ? 1 : 0;
  let best = 0;
  for (let i = 1; i < outputs; i++) if (margins[at + i] > margins[at + best]) best = i;
  return best;
}

/** The probability of a class, from a row's `outputs` predictions, which start at `at`. */
export const chanceOf = (values: ArrayLike<number>, at: number, outputs: number, index: number): number =>
  outputs > 1 ? values[at + index] : index === 1 ? values[at] : 1 - values[at];

/** The threshold that applies, if any does. */
export function thresholdOf({ positive, threshold }: Schema, given = threshold): number | undefined {
  if (given !== undefined && positive === undefined) {
    refuseOption("threshold", 'A threshold needs two classes, one of them named by "positive" in training.');
  }
  return given;
}

/** As `predictedClass`, unless there is a threshold. The `values` have then been through the link. */
export function decidedClass(
  { positive = 1 }: Schema,
  values: ArrayLike<number>,
  at: number,
  outputs: number,
  threshold?: number,
): number {
  if (threshold === undefined) return predictedClass(values, at, outputs);
  return chanceOf(values, at, outputs, positive) >= threshold ? positive : 1 - positive;
}

export function requireIntervals({ task }: Schema, intervals?: Intervals): Intervals {
  if (intervals) return intervals;
  const problem =
    task === "regression"
      ? 'They need 10 held-out rows or more: train it afresh without "rounds", or with "validation"'
      : "They are for regression";
  throw new CoppiceError("INVALID_OPTION", `The model has no intervals. ${problem}.`);
}

/** Whether a batch's `output` is made from predictions, and not from margins. It refuses options that do not fit. */
export function needsLink(schema: Schema, options: BatchOptions = {}): boolean {
  const { output = BATCH_OPTIONS.output.default, level } = options;
  const threshold = thresholdOf(schema, options.threshold);
  if (output === "probability") classesOf(schema);
  if (level !== undefined && output !== "interval")
    refuseOption("level", 'A level needs output: "interval".');
  return output === "value" ? !schema.classes || threshold !== undefined : output !== "margin";
}

/** Allocates the result of a batch, which may be too large for the runtime. */
export function allocateBatch(rows: number, width: number): Float64Array {
  try {
    return new Float64Array(rows * width);
  } catch (cause) {
    const message = `${rows} rows of ${width} numbers do not fit in memory. Predict fewer rows at once.`;
    throw new CoppiceError("OUT_OF_MEMORY", message, { cause });
  }
}

/**
 * Makes what `predictBatch` returns from the engine's `values`. Those are rows by outputs, and have been
 * through the link if `needsLink` says so.
 */
export function shapeBatch(
  schema: Schema,
  values: Float64Array,
  outputs: number,
  { output = BATCH_OPTIONS.output.default, threshold = schema.threshold }: BatchOptions = {},
): Float64Array | Label[] {
  const { classes } = schema;
  if (!classes || output === "margin") return values;
  if (output === "value") {
    const labels = new Array<Label>(values.length / outputs);
    for (let row = 0; row < labels.length; row++)
      labels[row] = classes[decidedClass(schema, values, row * outputs, outputs, threshold)];
    return labels;
  }
  if (outputs > 1) return values;
  const both = new Float64Array(2 * values.length);
  for (let row = 0; row < values.length; row++) {
    both[2 * row] = 1 - values[row];
    both[2 * row + 1] = values[row];
  }
  return both;
}

/** The low and the high bound of each row. */
export function batchBounds(
  { bounds }: Intervals,
  predictions: Float64Array,
  factors: Float64Array,
  level: number = INTERVAL_OPTIONS.level.default,
): Float64Array {
  const all = allocateBatch(predictions.length, 2);
  for (let row = 0; row < predictions.length; row++)
    all.set(bounds(predictions[row], factors[row], level), 2 * row);
  return all;
}
