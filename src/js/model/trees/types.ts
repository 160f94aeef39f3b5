import type { OptionsOf } from "../../core/options.js";
import type { Cell, ColumnType, Label, Row, TableLike, Warning } from "../../core/types.js";
import type { DatePart, Schema } from "../../schema/schema.js";
import type { Model, SAVE_OPTIONS } from "../file.js";
import type {
  BatchOptions,
  ExplainOptions,
  IntervalOptions,
  RowOptions,
  ShapesOptions,
  TREE_SAVE_OPTIONS,
} from "./options.js";

export interface Contribution {
  feature: string;
  value: Cell;
  effect: number;
  /** For text, the effects that sum to `effect`. Its own words come before those whose absence matters. */
  words?: { word: string; count: number; effect: number }[];
}

/** `baseline`, the effects and `others` sum to the margin, or with `scale: "output"` to the prediction. */
export interface Explanation {
  label?: Label;
  baseline: number;
  contributions: Contribution[];
  /** With `top`, the sum of the effects that were left out. */
  others?: number;
}

export interface Importance {
  feature: string;
  gain: number;
  splits: number;
}

export interface TreeLeaf {
  value: number;
  /** The weight of the training rows that reached it. */
  cover: number;
}

export interface TreeSplit {
  feature: string;
  /** For a date: the part that is compared. */
  part?: DatePart;
  /** For text: the word whose count is compared. */
  word?: string;
  /** Values up to this go left. With neither this nor `categories`, every value that is not missing does. */
  threshold?: number;
  /** These go left, and all others right. */
  categories?: Label[];
  missing: "left" | "right";
  zeroIsMissing?: true;
  /** Indexes of `nodes`. */
  left: number;
  right: number;
  gain: number;
  cover: number;
}

export interface Tree {
  /** The margin that it adds to. */
  output: number;
  /** The root comes first, and a split before its children. */
  nodes: (TreeSplit | TreeLeaf)[];
}

export interface Shape {
  feature: string;
  /** For a date: the part that the shape is over. */
  part?: DatePart;
  word?: string;
  /** `effects[i]` holds up to and including `edges[i]`, and the last effect above them all. */
  edges?: number[];
  categories?: Label[];
  effects: number[];
  missing: number;
}

/** What every kind of tree model has. */
export interface TreeMembers<Prediction, Predictions> extends Model {
  readonly task: Schema["task"];
  readonly target?: string;
  readonly features: { name: string; type: ColumnType; categories?: Label[] }[];
  /** The classes are sorted. */
  readonly classes?: Label[];
  /** Of two classes, the one that training was told of, or that reads as "yes". */
  readonly positive?: Label;
  /** The positive class is predicted from this probability up. Without it, the likelier class is. */
  readonly threshold?: number;
  readonly treeCount: number;
  save(options?: OptionsOf<typeof SAVE_OPTIONS & typeof TREE_SAVE_OPTIONS>): Uint8Array<ArrayBuffer>;
  /** A number or a class; for a model with several outputs, an array. */
  predict(row: Row, options?: RowOptions): Prediction;
  /** The probability of `label`, or by default of the positive class. */
  probability(row: Row, label?: Label, options?: RowOptions): number;
  /** The probability of each class, in the order of `classes`. */
  probabilities(row: Row, options?: RowOptions): number[];
  /** The sums of the trees, before the link. Two classes have one margin, the second's. */
  margins(row: Row, options?: RowOptions): number[];
  /** For regression: bounds that hold the target for about `level` of new rows. */
  interval(row: Row, options?: IntervalOptions): { low: number; high: number };
  /** The result is row-major, with a probability for each class, a margin for each output, or two bounds. */
  predictBatch<T extends TableLike<T>>(
    table: T,
    options: RowOptions & { output: "probability" | "margin" },
  ): Float64Array;
  predictBatch<T extends TableLike<T>>(
    table: T,
    options: IntervalOptions & { output: "interval" },
  ): Float64Array;
  predictBatch<T extends TableLike<T>>(table: T, options?: RowOptions & { output?: "value" }): Predictions;
  predictBatch<T extends TableLike<T>>(table: T, options?: BatchOptions): Float64Array | Label[];
  /** Exact SHAP values of one margin, in the order of `features`. */
  explain(row: Row, options?: ExplainOptions): Explanation;
  /** How the table differs from training, by column: unseen levels, far more missing, values out of range. */
  check<T extends TableLike<T>>(table: T, options?: RowOptions): Warning[];
  /** Each column's total gain and number of splits, largest gain first. */
  importance(): Importance[];
  tree(index: number): Tree;
}

export interface BoostedOrForestModel<Prediction = Label | number[], Predictions = Float64Array | Label[]>
  extends TreeMembers<Prediction, Predictions> {
  readonly kind: "boosted" | "forest";
}

export interface GamModel<Prediction = Label | number[], Predictions = Float64Array | Label[]>
  extends TreeMembers<Prediction, Predictions> {
  readonly kind: "gam";
  /** Of a classifier, this is the positive class's, or else the last class's. */
  readonly intercept: number;
  /** The intercept of each margin. */
  readonly intercepts: number[];
  /** The shapes and the intercept sum to the margin of `label`, or by default of the class of `intercept`. */
  shapes(options?: ShapesOptions): Shape[];
}

/**
 * `kind` tells which it is, and later releases may add kinds. `Prediction` and `Predictions` are what `predict`
 * and `predictBatch` give.
 */
export type TreeModel<Prediction = Label | number[], Predictions = Float64Array | Label[]> =
  BoostedOrForestModel<Prediction, Predictions> | GamModel<Prediction, Predictions>;
