// The trees of an exported module, and the loop that sums them.

import { TestKind } from "../../../model/trees/section/layout.js";
import { ZERO_BAND } from "../../lightgbm/format.js";

/** Tests that differ only in what goes left: values up to a threshold, or a set of category codes. */
export interface TestGroup {
  feature: number;
  kind: number;
  missingLeft: boolean;
  limits: (number | number[])[];
}

interface Test {
  group: TestGroup;
  limit: number | number[];
  codes: Set<number> | undefined;
}

export interface TreeData {
  /** Each split's test, counted through all groups. Splits are depth first and left first. */
  splits: number[];
  /** How many splits lie below each split on its left. */
  leftSizes: number[];
  /** From left to right, in units of `unit`. A leaf of a tree with no `output` has a value for each. */
  leaves: number[] | number[][];
  unit: number;
  output?: number;
  /** The outputs that each leaf has values for, unless it has them for all. */
  outputs?: number[][];
}

export interface Ensemble {
  base: number[];
  tests: TestGroup[];
  trees: TreeData[];
}

function goesLeft(test: Test, features: Float64Array): boolean {
  const { feature, kind, missingLeft } = test.group;
  const value = features[feature];
  if (Number.isNaN(value)) return missingLeft;
  if (kind === TestKind.nonZeroAtMost && Math.abs(value) <= ZERO_BAND) return missingLeft;
  if (typeof test.limit === "number") return value <= test.limit;
  test.codes ??= new Set(test.limit);
  return (value >= 0 || kind === TestKind.truncatedOneOf) && test.codes.has(Math.trunc(value));
}

function findLeaf({ splits, leftSizes }: TreeData, tests: Test[], features: Float64Array): number {
  let leaf = 0;
  for (let split = 0, end = splits.length; split < end; ) {
    const leftSize = leftSizes[split];
    if (goesLeft(tests[splits[split++]], features)) end = split + leftSize;
    else {
      split += leftSize;
      leaf += leftSize + 1;
    }
  }
  return leaf;
}

/** Gives a function from a row's features to its margins. */
export function treeSummer({ base, tests: groups, trees }: Ensemble): (features: Float64Array) => number[] {
  const tests = groups.flatMap((group) => group.limits.map((limit) => ({ group, limit, codes: undefined })));
  return (features) => {
    const margins = [...base];
    for (const tree of trees) {
      const leaf = findLeaf(tree, tests, features);
      const value = tree.leaves[leaf];
      if (typeof value === "number") margins[tree.output as number] += value * tree.unit;
      else
        for (let i = 0; i < value.length; i++) margins[tree.outputs?.[leaf][i] ?? i] += value[i] * tree.unit;
    }
    return margins;
  };
}
