import {
  aBoolean,
  aString,
  either,
  integer,
  numberWhere,
  type OptionsOf,
  ofType,
  oneOf,
  option,
} from "../../core/options.js";

export const aLabel = either(aString, aBoolean, ofType<number>("number"));
export const aThreshold = numberWhere("a number from 0 to 1", (value) => value >= 0 && value <= 1);

export const ROW_OPTIONS = {
  /**
   * Takes an absent column as missing. Otherwise that is an error, unless training rows left the key out, or it is
   * one row that lacks a column in which training saw missing values.
   */
  allowAbsent: option(aBoolean, { default: false }),
  /**
   * The positive class is predicted where its probability is at least this.
   * @default the model's `threshold`, or else the likelier class is predicted
   */
  threshold: option(aThreshold),
};

export interface RowOptions extends OptionsOf<typeof ROW_OPTIONS> {}

export const TREE_SAVE_OPTIONS = {
  /**
   * The threshold of the saved model. This one keeps its own.
   * @default the model's `threshold`
   */
  threshold: option(aThreshold),
};

export const INTERVAL_OPTIONS = {
  /** The share of new rows whose target should be inside their intervals. */
  level: option(
    numberWhere("a number above 0 and below 1", (level) => level > 0 && level < 1),
    { default: 0.9 },
  ),
};

export interface IntervalOptions extends RowOptions, OptionsOf<typeof INTERVAL_OPTIONS> {}

export const BATCH_OPTIONS = {
  /** For each row: the prediction, a probability for each class, the values before the link, or two bounds. */
  output: option(oneOf("value", "probability", "margin", "interval"), { default: "value" }),
};

export interface BatchOptions extends IntervalOptions, OptionsOf<typeof BATCH_OPTIONS> {}

/** A function, since the range of `output` depends on how many margins the model has. */
export const explainOptions = (outputs: number) => ({
  /**
   * The class to explain.
   * @default the positive one, or else the predicted one
   */
  label: option(aLabel),
  /** The margin to explain, in a model with several. */
  output: option(integer(0, outputs - 1)),
  /** The unit of the effects: the margin's, or the prediction's own, such as probability. */
  scale: option(oneOf("margin", "output"), { default: "margin" }),
  /**
   * Keeps this many contributions, strongest first, and sums the rest as `others`.
   * @default all, in the order of `features`
   */
  top: option(numberWhere("a whole number above 0", (count) => Number.isInteger(count) && count > 0)),
});

export interface ExplainOptions extends RowOptions, OptionsOf<ReturnType<typeof explainOptions>> {}

export const SHAPES_OPTIONS = {
  /**
   * The class whose margin the shapes sum to.
   * @default the positive class, or else the last
   */
  label: option(aLabel),
};

export type ShapesOptions = OptionsOf<typeof SHAPES_OPTIONS>;
