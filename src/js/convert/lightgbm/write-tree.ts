// One tree as a LightGBM `Tree=` block.

import { CoppiceError, show } from "../../core/errors.js";
import { type PlainTree, type Split, TestKind } from "../../model/trees/section/layout.js";
import { coverOf, subtreeSums } from "../../model/trees/section/sums.js";
import type { Schema } from "../../schema/schema.js";
import { Decision, ZERO_BAND } from "./format.js";

const FLOAT32_MAX = 3.4e38;
/** LightGBM stores a bit for every code up to a set's largest, so larger codes would make a huge file. */
const CODE_LIMIT = 2 ** 24;

export function cannotExport(what: string, column?: string): never {
  throw new CoppiceError("UNSUPPORTED_MODEL", `LightGBM's format cannot hold ${what}.`, { column });
}

/** LightGBM sends missing and unseen categories right, so a split that sends them left is turned round. */
function missingRight(split: Split, { columns }: Schema): Split {
  const { test, left, right } = split;
  if (!test.codes || !split.missingLeft) return split;
  const { name, categories } = columns[test.feature];
  if (!categories) cannotExport(`the way that ${show(name)} sends missing and unseen codes apart`, name);
  const members = new Set(test.codes);
  const codes = [...categories.keys()].filter((code) => !members.has(code));
  return { ...split, test: { ...test, codes }, missingLeft: false, left: right, right: left };
}

/** Sends each level's alias the same way as the level. The aliases follow the `count` levels, in their order. */
function withAliases(split: Split, count: number): Split {
  const codes = count > 0 && split.test.codes?.filter((code) => code < count);
  if (!codes) return split;
  return { ...split, test: { ...split.test, codes: codes.concat(codes.map((code) => code + count)) } };
}

function thresholdOf({ test: { feature, threshold } }: Split, { columns, imported }: Schema): number {
  if (threshold === 0 || Math.abs(threshold) >= ZERO_BAND) return threshold;
  const { name } = columns[feature];
  // In an imported model, such a small threshold only says on which side 0 lies.
  if (!imported)
    cannotExport(`the split of ${show(name)} at ${threshold}: it reads such small values as 0`, name);
  return Math.sign(threshold) * ZERO_BAND;
}

function decisionOf({ test, missingLeft }: Split): number {
  if (test.codes) return Decision.category | Decision.nanIsMissing;
  const missing = test.kind === TestKind.nonZeroAtMost ? Decision.zeroIsMissing : Decision.nanIsMissing;
  return missing | (missingLeft ? Decision.missingLeft : 0);
}

/** `offset` is added to every leaf. `aliases` has the number of each feature's aliases. */
export function writeTree(tree: PlainTree, offset: number, schema: Schema, aliases: number[]): string {
  const splits = tree.splits.map((split) =>
    withAliases(missingRight(split, schema), aliases[split.test.feature]),
  );
  const values = tree.leaves.map(({ value }) => value + offset);
  const cover = coverOf(tree);

  // LightGBM's SHAP values weigh leaves by 32-bit row counts, so other covers are scaled to such counts.
  const total = cover(splits.length > 0 ? 0 : ~0);
  const whole = total < 2 ** 31 && tree.leaves.every((leaf) => Number.isInteger(leaf.cover));
  const counted = (cover: number): number => Math.max(1, whole ? cover : Math.round((cover / total) * 1e9));
  const counts = tree.leaves.map((leaf) => counted(leaf.cover));
  const weighted = values.map((value, leaf) => value * counts[leaf]);
  const [rows, sum] = [subtreeSums(tree, counts), subtreeSums(tree, weighted)];

  const bounds = [0];
  const words: number[] = [];
  const thresholds = splits.map((split) => {
    const { codes, feature } = split.test;
    if (!codes) return String(thresholdOf(split, schema)).replace("Infinity", "inf");
    const [start, largest, { name }] = [words.length, codes.at(-1) ?? 0, schema.columns[feature]];
    if (largest >= CODE_LIMIT) cannotExport(`the category code ${largest} of ${show(name)}`, name);
    while (words.length <= start + (largest >>> 5)) words.push(0);
    for (const code of codes) words[start + (code >>> 5)] += 2 ** (code & 31);
    return bounds.push(words.length) - 2;
  });

  const lines: Record<string, unknown[]> = {
    num_leaves: [values.length],
    num_cat: [bounds.length - 1],
    split_feature: splits.map(({ test }) => test.feature),
    split_gain: splits.map(({ gain }) =>
      Number(Math.max(-FLOAT32_MAX, Math.min(gain, FLOAT32_MAX)).toPrecision(6)),
    ),
    threshold: thresholds,
    decision_type: splits.map(decisionOf),
    left_child: splits.map(({ left }) => left),
    right_child: splits.map(({ right }) => right),
    leaf_value: values,
    leaf_weight: tree.leaves.map((leaf) => leaf.cover),
    leaf_count: counts,
    internal_value: splits.map((_, split) => sum(split) / rows(split)),
    internal_weight: splits.map((_, split) => cover(split)),
    internal_count: splits.map((_, split) => rows(split)),
    ...(words.length > 0 && { cat_boundaries: bounds, cat_threshold: words }),
    is_linear: [0],
    shrinkage: [1],
  };
  return Object.entries(lines)
    .map(([key, items]) => `${key}=${items.join(" ")}\n`)
    .join("");
}
