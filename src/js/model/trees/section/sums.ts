// Sums over the leaves below each node, such as a split's cover, which the file does not store.

import type { PlainTree } from "./layout.js";

/** Gives the sum of `ofLeaves` below any node. Each split must come before its children, as in a file. */
export function subtreeSums(
  { splits }: Pick<PlainTree, "splits">,
  ofLeaves: number[],
): (node: number) => number {
  const sums = new Float64Array(splits.length);
  const sumOf = (node: number): number => (node < 0 ? ofLeaves[~node] : sums[node]);
  for (let i = splits.length - 1; i >= 0; i--) sums[i] = sumOf(splits[i].left) + sumOf(splits[i].right);
  return sumOf;
}

/** Gives the weight of the training rows that reached any node. */
export function coverOf(tree: PlainTree): (node: number) => number {
  const covers = tree.leaves.map(({ cover }) => cover);
  return subtreeSums(tree, covers);
}
