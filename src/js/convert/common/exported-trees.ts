// A model's trees, as the writers of JavaScript and SQL need them.

import { CoppiceError } from "../../core/errors.js";
import { MAX_IMPORT_BYTES } from "../../core/limits.js";
import { Curve, type PlainTree, type Split } from "../../model/trees/section/layout.js";

export type CurveName = keyof typeof Curve;

/** The least gap between two predictions under `softplusGaps`. */
export const LEAST_GAP = 1e-6;

export const curveName = (curve: number): CurveName =>
  (Object.keys(Curve) as CurveName[]).find((name) => Curve[name] === curve) as CurveName;

/** A tree that adds to one output, or to all of them in order. */
export interface ExportedTree {
  splits: Split[];
  /** The first output that it adds to. */
  output: number;
  /** For each of its outputs, the value of each leaf. */
  values: number[][];
}

/** Joins the trees that share their splits, which a section gives one output at a time. */
export function* joinOutputs(trees: Iterable<PlainTree>): Generator<ExportedTree> {
  let joined: ExportedTree | undefined;
  for (const { splits, output, leaves } of trees) {
    if (joined?.splits !== splits) {
      if (joined) yield joined;
      joined = { splits, output, values: [] };
    }
    joined.values.push(leaves.map(({ value }) => value));
  }
  if (joined) yield joined;
}

/**
 * A tree's values as whole multiples of `unit`, a power of two; unless that would take too many digits.
 * They are exact, or else rounded to `finest`.
 */
export function inWholeUnits(
  { values }: ExportedTree,
  finest = 0,
): { unit: number; values: number[][] } | undefined {
  let [unit, largest] = [1, 0];
  for (const list of values) {
    for (const value of list) {
      while (unit > finest && value % unit !== 0) unit /= 2;
      largest = Math.max(largest, Math.abs(value));
    }
  }
  if (largest / unit > Number.MAX_SAFE_INTEGER) return undefined;
  return { unit, values: values.map((list) => list.map((value) => Math.round(value / unit))) };
}

/** Gives a function that passes pieces of text on, and refuses once they are more than a string can hold. */
export function lengthGuard(language: string): (piece: string) => string {
  let length = 0;
  return (piece) => {
    length += piece.length;
    if (length <= MAX_IMPORT_BYTES) return piece;
    throw new CoppiceError(
      "LIMIT_EXCEEDED",
      `As ${language} the model would exceed ${MAX_IMPORT_BYTES} bytes.`,
    );
  };
}
