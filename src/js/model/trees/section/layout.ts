// What the trees section of a file holds, and the numbers by which it says so (see docs/file-format.md).
// The engine reads and writes the same bytes, in `src/model/trees`.

/** The curve of the link, which turns margins into predictions. */
export const Curve = {
  identity: 0,
  logistic: 1,
  softmax: 2,
  exp: 3,
  signedSquare: 4,
  softplus: 5,
  step: 6,
  /** A row's margins in ascending order. */
  sorted: 7,
  /** The first margin, and then each prediction above the last by 1e-6 plus the softplus of its margin. */
  softplusGaps: 8,
};

/**
 * How a test reads its feature. Two kinds come only from LightGBM: `nonZeroAtMost` takes 0 as missing, and
 * `truncatedOneOf` takes a value between -1 and 0 as the code 0.
 */
export const TestKind = { atMost: 0, nonZeroAtMost: 1, oneOf: 2, truncatedOneOf: 3 };

/**
 * A test's first byte is its kind, plus this times its form. The form of a threshold is how many of its low
 * bytes are 0 and left out. That of a set is 0 for a list, or 1 for a bitmap.
 */
export const TEST_FORM = 16;

/** A split is stored as one number: the index of its test, shifted left by `TEST_SHIFT`, plus these bits. */
export const SplitFlag = { rightIsLeaf: 1, leftIsLeaf: 2, missingLeft: 4 };
export const TEST_SHIFT = 3;

/** Values up to `threshold` go left, or else those among `codes`. Any number of splits may share a test. */
export interface Test {
  feature: number;
  kind: number;
  /** It is 0 in a test of categories. */
  threshold: number;
  /** Category codes, in ascending order. */
  codes?: number[];
}

/** A child is an index of `splits`, or the complement (`~`) of an index of `leaves`. */
export interface Split {
  test: Test;
  missingLeft: boolean;
  left: number;
  right: number;
  gain: number;
}

export interface Leaf {
  value: number;
  /** The weight of the training rows that reached it. */
  cover: number;
}

/**
 * Split 0 is the root. With no split, there is one leaf. A stored tree of all outputs is read as one of these
 * for each output. They have the same `splits`, each with an equal share of the gain.
 */
export interface PlainTree {
  /** The margin that it adds to. */
  output: number;
  splits: Split[];
  leaves: Leaf[];
}

export interface TreeSection {
  features: number;
  curve: number;
  /** The margins are multiplied by this before the curve is applied. */
  factor: number;
  /** The margin of each output before any tree. */
  base: number[];
  trees: Iterable<PlainTree>;
}
