// The calls that train and score tree models.

import type { Block } from "../../core/block.js";
import type { Task } from "../../core/types.js";
import type { Labels } from "./dataset.js";

/** Names with their values, in order. */
export type Metrics = [name: string, value: number][];

/** Of two classes: the index of the positive one, and the probability from which it is predicted. */
interface Decision {
  positive?: number;
  threshold?: number;
}

export interface TreeOperations {
  /** Trains on the dataset, and uses it up. */
  trainTrees: {
    request: {
      learner: "boosted" | "forest" | "gam";
      task: Task;
      classes: number;
      seed: number;
      /** The caller's options that the engine takes as they are, by their public names. */
      options: Record<string, unknown>;
      holdout?: { fraction: number; last: boolean };
      /** The linear part of `warmStart`, and what the words that trees split on add to the file. */
      text: { inherited: Uint8Array; wordGroups: Uint32Array; groupBytes: Uint32Array };
      balanced: boolean;
      /** 1, 0 or -1 for each feature. */
      monotone?: Int8Array;
      warmStart?: Uint8Array;
      /** What the saved model takes besides its trees, which counts towards `maxBytes`. */
      reservedBytes?: number;
      decision: Decision;
      choosesThreshold: boolean;
      /** The feature that holds the rows' times, if one does. */
      timeFeature?: number;
      /** Whether the learner holds rows out, or bags them. */
      splitsRows: boolean;
    };
    reply: {
      trees: Uint8Array;
      /** The section of the linear part. It is empty if there is none. */
      linear: Uint8Array;
      /** The options that applied, with the values that the engine chose. */
      options: { loss: string; quantile?: number; tweediePower?: number };
      /** `values` has a row for each iteration and a column for each name. */
      history: { names: string[]; iterations: Uint32Array; values: Float64Array };
      bestIteration?: number;
      finishedEarly: boolean;
      /** Features that alone all but settle the target. */
      leakingFeatures: number[];
      threshold?: number;
      /** The section of a file. */
      intervals?: Uint8Array;
    };
  };
  score: {
    request: {
      /** `confusion` is given if the classes have been decided already. */
      scoring: { task: Task; classes: number; decision: Decision; quantile?: number; confusion?: number[][] };
      predictions: Float64Array;
      intervals?: Float64Array;
      labels: Labels;
    };
    reply: {
      metrics: Metrics;
      baseline: Metrics;
      confusion?: number[][];
      classes?: Record<"rows" | "precision" | "recall" | "f1", number>[];
      curve?: Record<"threshold" | "precision" | "recall" | "falsePositiveRate", number>[];
    };
  };
  openPredictor: {
    request: {
      trees: Uint8Array;
      /** Whether a feature that a block leaves out is missing, and not 0. */
      absentIsMissing: boolean;
      /** Contributions are summed over columns of `widths` features, for the first margin or the `largest`. */
      answer: "margins" | "predictions" | { contributions: { widths: Uint32Array; largest: boolean } };
    };
    reply: undefined;
  };
  /** `texts` has the linear part's margins, for each column that it has. */
  predictBlock: {
    request: { block: Block; texts: { column: number; margins: Float64Array }[] };
    reply: Float64Array;
  };
}
