// What the readers of other libraries' models share.

import { CoppiceError, show } from "../errors.js";
import { MAX_MODEL_COLUMNS, MAX_MODEL_OUTPUTS } from "../limits.js";
import type { TreeHead } from "../model/tree-head.js";
import type { Section } from "../model/tree-section.js";
import type { Schema } from "../tables/schema.js";

export interface ForeignModel extends TreeHead {
  section: Section;
}

/** What a library's objective means here. `loss` is ours, where we can go on training with it. */
export interface Objective {
  task: Schema["task"];
  curve: number;
  loss?: string;
}

export function malformed(problem: string): never {
  throw new CoppiceError("INVALID_MODEL", `The model is damaged: ${problem}.`);
}

export function unsupported(what: string, advice: string): never {
  throw new CoppiceError("UNSUPPORTED_MODEL", `Cannot import ${what}. ${advice}`);
}

/** A whole number, or its text, from `least` on. */
export function count(value: unknown, name: string, least = 0): number {
  const number = typeof value === "string" && value !== "" ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= least) return number;
  return malformed(`its ${name} is ${show(value)}`);
}

export function checkSize(columns: number, outputs: number): void {
  const refuse = (found: string, limit: number): never => {
    throw new CoppiceError("LIMIT_EXCEEDED", `The model has ${found}; the limit is ${limit}.`);
  };
  if (columns > MAX_MODEL_COLUMNS) refuse(`${columns} features`, MAX_MODEL_COLUMNS);
  if (outputs > MAX_MODEL_OUTPUTS) refuse(`${outputs} outputs`, MAX_MODEL_OUTPUTS);
}

/** A row's keys could not tell two features of one name apart. */
export function checkNames(names: readonly unknown[], columns: number): void {
  const valid = names.length === columns && names.every((name) => typeof name === "string");
  if (!valid || new Set(names).size < columns) malformed("its feature names do not fit its features");
}

/** The task, and the classes 0, 1, ... of a classifier. */
export const taskParts = (task: Schema["task"], outputs: number): Pick<Schema, "task" | "classes"> =>
  task === "classification" ? { task, classes: [...new Array(Math.max(outputs, 2)).keys()] } : { task };

const double = new Float64Array(1);
const doubleBits = new BigInt64Array(double.buffer);

/** The largest float64 below a finite one that is not 0. */
export function below(value: number): number {
  double[0] = value;
  doubleBits[0] += value > 0 ? -1n : 1n;
  return double[0];
}
