// Turns a model's trees into the data that `runtime/trees.ts` reads.

import { Curve, type Split, type Test, type TreeSection } from "../../model/trees/section/layout.js";
import { subtreeSums } from "../../model/trees/section/sums.js";
import { type ExportedTree, inWholeUnits, joinOutputs, lengthGuard } from "../common/exported-trees.js";
import { literal } from "./literal.js";
import type { TestGroup, TreeData } from "./runtime/trees.js";

/** How far rounding may move a margin before a logistic or softmax curve. A probability moves half as far at most. */
const MARGIN_TOLERANCE = 1e-9;

/**
 * Leaves need be no finer than this. Their last digits are a third of a module's size, and no probability depends
 * on them. Other predictions have no fixed scale, so their leaves stay exact.
 */
function finestUnit({ curve, factor }: TreeSection, treeCount: number): number {
  if (curve !== Curve.logistic && curve !== Curve.softmax) return 0;
  return Math.min(1, 2 ** Math.floor(Math.log2((2 * MARGIN_TOLERANCE) / treeCount / Math.abs(factor))));
}

/** Whole numbers are shorter than decimals, and quicker to parse. */
function leafData(tree: ExportedTree, finest: number): Omit<TreeData, "splits" | "leftSizes"> {
  const { unit, values } = inWholeUnits(tree, finest) ?? { unit: 1, values: tree.values };
  if (values.length === 1) return { output: tree.output, unit, leaves: values[0] };
  const leaves = values[0].map((_, leaf) => values.map((list) => list[leaf]));
  const outputs = leaves.map((leaf) => leaf.flatMap((value, output) => (value === 0 ? [] : output)));
  const isSparse = outputs.flat().length < (leaves.length * values.length) / 2;
  return isSparse ? { unit, outputs, leaves: leaves.map((leaf) => leaf.filter(Boolean)) } : { unit, leaves };
}

/** Neighbours in this order share most of their digits, which suits gzip. */
function byLimit(a: Test, b: Test): number {
  const [first, second] = [a.codes ?? [], b.codes ?? []];
  const at = first.findIndex((code, index) => code !== second[index]);
  return (
    a.threshold - b.threshold || (at < 0 ? first.length - second.length : first[at] - (second[at] ?? -1))
  );
}

const byGroup = (a: Split, b: Split): number =>
  a.test.feature - b.test.feature || a.test.kind - b.test.kind || +a.missingLeft - +b.missingLeft;

function groupTests(splits: Split[]): { groups: TestGroup[]; numberOf: (split: Split) => number } {
  const numbers = [new Map<Test, number>(), new Map<Test, number>()];
  const isNew = ({ test, missingLeft }: Split): boolean =>
    !numbers[+missingLeft].has(test) && !!numbers[+missingLeft].set(test, 0);
  const distinct = splits.filter(isNew).sort((a, b) => byGroup(a, b) || byLimit(a.test, b.test));
  const groups: TestGroup[] = [];
  for (const [number, split] of distinct.entries()) {
    const { test, missingLeft } = split;
    if (number === 0 || byGroup(distinct[number - 1], split) !== 0)
      groups.push({ feature: test.feature, kind: test.kind, missingLeft, limits: [] });
    groups[groups.length - 1].limits.push(test.codes ?? test.threshold);
    numbers[+missingLeft].set(test, number);
  }
  return { groups, numberOf: ({ test, missingLeft }) => numbers[+missingLeft].get(test) as number };
}

/** Each group of tests and each tree as source text. */
export function writeTrees(section: TreeSection, treeCount: number): { tests: string[]; trees: string[] } {
  const finest = finestUnit(section, treeCount);
  const trees = Array.from(joinOutputs(section.trees), (tree) => ({
    splits: tree.splits,
    leaves: leafData(tree, finest),
  }));
  const { groups, numberOf } = groupTests(trees.flatMap(({ splits }) => splits));
  const guard = lengthGuard("JavaScript");
  return {
    tests: groups.map((group) => guard(literal(group))),
    trees: trees.map(({ splits, leaves }) => {
      const leavesBelow = subtreeSums({ splits }, new Array(splits.length + 1).fill(1));
      const leftSizes = splits.map(({ left }) => leavesBelow(left) - 1);
      return guard(literal({ splits: splits.map(numberOf), leftSizes, ...leaves } satisfies TreeData));
    }),
  };
}
