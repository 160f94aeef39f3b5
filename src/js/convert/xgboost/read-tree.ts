// One tree of an XGBoost model: parallel arrays with an item for each node.

import { isRecord } from "../../core/options.js";
import { type PlainTree, type Split, TestKind } from "../../model/trees/section/layout.js";
import { below } from "../common/foreign.js";
import { isLargeInteger } from "../common/json.js";
import { count, malformed, unsupported } from "../common/refusals.js";

/** XGBoost takes a category code of this size or more as invalid. */
const CODE_LIMIT = 2 ** 24;
const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

export function field(parent: Record<string, unknown>, name: string): Record<string, unknown> {
  const value = parent[name];
  return isRecord(value) ? value : malformed(`it has no ${name}`);
}

/** Reads numbers, `length` of them if that is given. `null` is NaN, and older files hold booleans. */
export function numbers(parent: Record<string, unknown>, name: string, length?: number): number[] {
  const list = parent[name];
  if (!Array.isArray(list)) malformed(`it has no ${name}`);
  if (length !== undefined && list.length !== length) malformed(`its ${name} has the wrong length`);
  return Array.from(list, (item) =>
    typeof item === "number" || typeof item === "boolean" || isLargeInteger(item) ? +item : Number.NaN,
  );
}

/** XGBoost goes left if `f32(x) < f32(threshold)`. This is the largest float64 that does. */
export function lastToGoLeft(threshold: number): number {
  single[0] = threshold;
  const upper = single[0];
  if (!(upper > Number.NEGATIVE_INFINITY)) return upper;
  // This steps to the float32 just below `upper`. Values round to one or the other at their midpoint.
  singleBits[0] = upper === 0 ? 0x80000001 : singleBits[0] + (upper > 0 ? -1 : 1);
  // Rounding treats infinity as the next power of two.
  const middle = (Math.max(single[0], -(2 ** 128)) + Math.min(upper, 2 ** 128)) / 2;
  return Math.fround(middle) < upper ? middle : below(middle);
}

function categorySets(tree: Record<string, unknown>): Map<number, number[]> {
  if (tree.categories_nodes === undefined) return new Map();
  const [codes, nodes] = [numbers(tree, "categories"), numbers(tree, "categories_nodes")];
  const [starts, sizes] = ["segments", "sizes"].map((name) =>
    numbers(tree, `categories_${name}`, nodes.length),
  );
  const valid =
    codes.every((code) => Number.isInteger(code) && code >= 0 && code < CODE_LIMIT) &&
    starts.every((start, i) => start === (i === 0 ? 0 : starts[i - 1] + sizes[i - 1]) && sizes[i] >= 0);
  if (!valid) malformed("the categories of a tree do not fit its splits");
  const setOf = (i: number) =>
    [...new Set(codes.slice(starts[i], starts[i] + sizes[i]))].sort((a, b) => a - b);
  return new Map(nodes.map((node, i) => [node, setOf(i)]));
}

/** Leaves are multiplied by `weight`. A tree with a vector in each leaf becomes a tree for each output. */
export function readXgboostTree(tree: unknown, output: number, outputs: number, weight: number): PlainTree[] {
  if (!isRecord(tree)) malformed("a tree is not an object");
  const width = Math.max(1, count(field(tree, "tree_param").size_leaf_vector ?? 1, "size_leaf_vector"));
  if (width > 1 && !(tree.leaf_weights && tree.sum_hessian)) {
    unsupported("this XGBoost version's vector leaves", 'Train with multi_strategy="one_output_per_tree".');
  }
  if (width > 1 && width !== outputs) malformed("its leaves do not fit its outputs");
  const lefts = numbers(tree, "left_children");
  const [rights, features, conditions, defaults, gains, covers] = [
    "right_children",
    "split_indices",
    "split_conditions",
    "default_left",
    "loss_changes",
    "sum_hessian",
  ].map((name) => numbers(tree, name, lefts.length));
  const types = tree.split_type === undefined ? [] : numbers(tree, "split_type", lefts.length);
  const sets = categorySets(tree);

  // Going down from the root leaves out the nodes that pruning deleted.
  const splitNodes: number[] = [];
  const leafNodes: number[] = [];
  const seen = new Uint8Array(lefts.length);
  const visit = (node: number): number => {
    if (seen[node]++ !== 0) malformed("the nodes of a tree do not form one");
    return lefts[node] === -1 ? ~(leafNodes.push(node) - 1) : splitNodes.push(node) - 1;
  };
  visit(0);
  const splits: Split[] = [];
  for (const node of splitNodes) {
    const [feature, gain, missingLeft] = [
      features[node],
      Math.fround(gains[node]) / width,
      defaults[node] === 1,
    ];
    const [left, right] = [visit(lefts[node]), visit(rights[node])];
    if (types[node] === 1) {
      // XGBoost sends a set's members right, where we send them left.
      const codes = sets.get(node) ?? malformed("a split on categories has none");
      const test = { feature, kind: TestKind.oneOf, threshold: 0, codes };
      splits.push({ test, missingLeft: !missingLeft, left: right, right: left, gain });
    } else {
      const test = { feature, kind: TestKind.atMost, threshold: lastToGoLeft(conditions[node]) };
      splits.push({ test, missingLeft, left, right, gain });
    }
  }

  const vectors = width > 1 ? numbers(tree, "leaf_weights", leafNodes.length * width) : undefined;
  return Array.from({ length: width }, (_, part) => ({
    output: vectors ? part : output,
    splits,
    leaves: leafNodes.map((node) => ({
      value: weight * Math.fround(vectors ? vectors[rights[node] * width + part] : conditions[node]),
      cover: Math.fround(covers[node]),
    })),
  }));
}
