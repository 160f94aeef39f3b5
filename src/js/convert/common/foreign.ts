// What the readers of other libraries' models share.

import { CoppiceError } from "../../core/errors.js";
import { MAX_MODEL_COLUMNS, MAX_MODEL_OUTPUTS } from "../../core/limits.js";
import type { TreeHead } from "../../model/trees/head.js";
import type { TreeSection } from "../../model/trees/section/layout.js";
import type { Schema } from "../../schema/schema.js";
import { malformed } from "./refusals.js";

export interface ForeignModel extends TreeHead {
  section: TreeSection;
}

/** What a library's objective means here. It has a `loss` if one of ours can continue its training. */
export interface Objective {
  task: Schema["task"];
  curve: number;
  loss?: string;
}

export function checkModelSize(columns: number, outputs: number): void {
  const refuse = (found: string, limit: number): never => {
    throw new CoppiceError("LIMIT_EXCEEDED", `The model has ${found}; the limit is ${limit}.`);
  };
  if (columns > MAX_MODEL_COLUMNS) refuse(`${columns} features`, MAX_MODEL_COLUMNS);
  if (outputs > MAX_MODEL_OUTPUTS) refuse(`${outputs} outputs`, MAX_MODEL_OUTPUTS);
}

/** Names must differ, since a row's keys could not tell two features of one name apart. */
export function checkNames(names: readonly unknown[], columns: number): void {
  const valid = names.length === columns && names.every((name) => typeof name === "string");
  if (!valid || new Set(names).size < columns) malformed("its feature names do not fit its features");
}

/** The task, and the classes 0, 1, ... of a classifier. Of two, 1 is positive. */
export const taskParts = (
  task: Schema["task"],
  outputs: number,
): Pick<Schema, "task" | "classes" | "positive"> =>
  task === "classification"
    ? { task, classes: [...new Array(Math.max(outputs, 2)).keys()], ...(outputs <= 2 && { positive: 1 }) }
    : { task };

const double = new Float64Array(1);
const doubleBits = new BigInt64Array(double.buffer);

/** The largest float64 below `value`, which must be finite and not 0. */
export function below(value: number): number {
  double[0] = value;
  doubleBits[0] += value > 0 ? -1n : 1n;
  return double[0];
}
