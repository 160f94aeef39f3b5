// Turns a tree model's outputs into what the caller gets. With two classes there is one output, the second's.

import { CoppiceError, show } from "../../core/errors.js";
import type { Label } from "../../core/types.js";
import { asLevel } from "../../schema/read/cells.js";
import type { Schema } from "../../schema/schema.js";
import { BATCH_OPTIONS, type BatchOptions } from "./options.js";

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
  throw new CoppiceError(
    "INVALID_OPTION",
    `The label ${show(label)} is not one of the classes: ${known}.${hint}`,
    { option: "label" },
  );
}

/** The index of the class that a row's margins predict. They are the `outputs` values from `at` on. */
export function predictedClass(margins: ArrayLike<number>, at: number, outputs: number): number {
  if (outputs === 1) return margins[at] > 0 ? 1 : 0;
  let best = 0;
  for (let i = 1; i < outputs; i++) if (margins[at + i] > margins[at + best]) best = i;
  return best;
}

/** Whether a batch's `output` is made from predictions, and not from margins. */
export function needsLink(
  schema: Schema,
  output: BatchOptions["output"] = BATCH_OPTIONS.output.default,
): boolean {
  if (output === "probability") classesOf(schema);
  return output === "probability" || (output === "value" && !schema.classes);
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
  { classes }: Schema,
  values: Float64Array,
  outputs: number,
  output: BatchOptions["output"] = BATCH_OPTIONS.output.default,
): Float64Array | Label[] {
  if (!classes || output === "margin") return values;
  if (output === "value") {
    const labels = new Array<Label>(values.length / outputs);
    for (let row = 0; row < labels.length; row++)
      labels[row] = classes[predictedClass(values, row * outputs, outputs)];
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
