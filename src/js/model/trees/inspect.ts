// What a tree model has learned, in terms of the user's columns.

import { DATE_PARTS, type Schema } from "../../schema/schema.js";
import { locateFeatures } from "./features.js";
import type { TextScorer } from "./linear/scorer.js";
import { type PlainTree, TestKind } from "./section/layout.js";
import { readSection } from "./section/read.js";
import { coverOf } from "./section/sums.js";
import type { Importance, Shape, Tree, TreeSplit } from "./types.js";

export function importance({ columns }: Schema, section: Uint8Array, linear: TextScorer[]): Importance[] {
  const { columnOf } = locateFeatures(columns);
  const totals = columns.map(({ name }) => ({ feature: name, gain: 0, splits: 0 }));
  for (const { index, linear: part } of linear) totals[index].gain = part.gain;
  for (const { splits } of readSection(section).trees) {
    for (const { test, gain } of splits) {
      totals[columnOf[test.feature]].gain += gain;
      totals[columnOf[test.feature]].splits++;
    }
  }
  return totals.sort((a, b) => b.gain - a.gain || b.splits - a.splits);
}

/** Returns a function that gives any tree. The trees up to it are decoded once, and kept. */
export function treeReader({ columns }: Schema, section: Uint8Array): (index: number) => Tree {
  const { columnOf, partOf } = locateFeatures(columns);
  const unread = readSection(section).trees[Symbol.iterator]();
  const trees: PlainTree[] = [];
  return (index) => {
    while (trees.length <= index) trees.push(unread.next().value);
    const tree = trees[index];
    const cover = coverOf(tree);
    const nodeOf = (child: number): number => (child < 0 ? tree.splits.length + ~child : child);
    const splits = tree.splits.map(({ test, missingLeft, left, right, gain }, at): TreeSplit => {
      const { name, type, categories, vocabulary } = columns[columnOf[test.feature]];
      // A tree is plain JSON, which has no infinity. A threshold of +Infinity is left out below.
      const threshold = Math.max(test.threshold, -Number.MAX_VALUE);
      return {
        feature: name,
        ...(type === "date" && { part: DATE_PARTS[partOf[test.feature]] }),
        ...(type === "text" && { word: vocabulary?.[partOf[test.feature]] }),
        ...(test.codes
          ? { categories: test.codes.map((code) => categories?.[code] ?? code) }
          : Number.isFinite(threshold) && { threshold }),
        missing: missingLeft ? "left" : "right",
        ...(test.kind === TestKind.nonZeroAtMost && { zeroIsMissing: true }),
        left: nodeOf(left),
        right: nodeOf(right),
        gain,
        cover: cover(at),
      };
    });
    return { output: tree.output, nodes: [...splits, ...tree.leaves.map((leaf) => ({ ...leaf }))] };
  };
}

/** Searches `codes`, which rise. */
function hasCode(codes: readonly number[], code: number): boolean {
  let [low, high] = [0, codes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (codes[middle] < code) low = middle + 1;
    else high = middle;
  }
  return codes[low] === code;
}

/** The sum of `trees` at `value`, where all their splits are on the same feature. */
function effectAt(trees: PlainTree[], value: number): number {
  let effect = 0;
  for (const { splits, leaves } of trees) {
    let at = 0;
    while (at >= 0) {
      const { test, missingLeft, left, right } = splits[at];
      const passes = test.codes ? hasCode(test.codes, value) : value <= test.threshold;
      at = (Number.isNaN(value) ? missingLeft : passes) ? left : right;
    }
    effect += leaves[~at].value;
  }
  return effect;
}

/** A GAM's intercept for each output: the base margin, plus the trees that have no split. */
export function intercepts(section: Uint8Array): number[] {
  const { base, trees } = readSection(section);
  for (const { output, splits, leaves } of trees) if (splits.length === 0) base[output] += leaves[0].value;
  return base;
}

/** A GAM's shapes for one output, times `sign`. */
export function shapes({ columns }: Schema, section: Uint8Array, output: number, sign: number): Shape[] {
  const byFeature: PlainTree[][] = [];
  for (const tree of readSection(section).trees) {
    const feature = tree.splits[0]?.test.feature;
    if (tree.output !== output || feature === undefined) continue;
    byFeature[feature] ??= [];
    byFeature[feature].push(tree);
  }
  const { columnOf, partOf } = locateFeatures(columns);
  return columnOf.flatMap((column, feature): Shape | [] => {
    const { name, type, categories, vocabulary } = columns[column];
    const trees = byFeature[feature] ?? [];
    // Words and the calendar parts of a date have shapes only where they are used.
    if (trees.length === 0 && (type === "text" || partOf[feature] > 0)) return [];
    // Adding 0 turns -0 into 0.
    const effect = (value: number): number => sign * effectAt(trees, value) + 0;
    const missing = effect(Number.NaN);
    if (categories) {
      return {
        feature: name,
        categories: [...categories],
        effects: categories.map((_, code) => effect(code)),
        missing,
      };
    }
    const thresholds = new Set(trees.flatMap(({ splits }) => splits.map(({ test }) => test.threshold)));
    const edges = [...thresholds].filter(Number.isFinite).sort((a, b) => a - b);
    const effects = [...edges, Number.MAX_VALUE].map(effect);
    return {
      feature: name,
      ...(type === "date" && { part: DATE_PARTS[partOf[feature]] }),
      ...(vocabulary && { word: vocabulary[partOf[feature]] }),
      edges,
      effects,
      missing,
    };
  });
}
