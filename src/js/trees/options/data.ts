// The options that say how a table becomes a dataset.

import { MAX_BINS, MAX_CATEGORIES } from "../../core/limits.js";
import {
  either,
  integer,
  isListOf,
  type OptionsOf,
  oneOf,
  option,
  type RequiredOf,
  rule,
} from "../../core/options.js";
import type { ColumnType } from "../../core/types.js";
import { aLabel } from "../../model/trees/options.js";
import type { TextOptions } from "../../text/build/options.js";
import { aColumn, anObject, fromZeroBelowOne } from "./rules.js";

const columnNames = rule<readonly string[]>("an array of column names", (value) => isListOf(value, "string"));

export const BUNDLE_OPTIONS = {
  /** The share of the rows that may lose a value, where features that share a column are both set. */
  maxConflictRate: option(fromZeroBelowOne, { required: true }),
};

// The type is spelled out, since a user's compiler cannot name a type that the package does not export.
const aBundling = either(oneOf(false), anObject<{ maxConflictRate: number }>());

export const DATA_OPTIONS = {
  /** What to predict. Rows without a target are left out, with a warning. */
  target: option(aColumn, { required: true, aliases: ["label", "labels", "y"] }),
  /**
   * Each row's weight: finite, and not negative. A row of weight 0 has no effect, whatever else it holds.
   * @default 1 for each row
   */
  weight: option(aColumn, { aliases: ["sample_weight", "weights"] }),
  /**
   * Rows with the same value stay on one side of every split, and need not be adjacent. It is no feature. Without
   * `task` or `loss`, the groups are queries to rank within.
   */
  group: option(aColumn, { aliases: ["qid", "query", "group_id", "groups"] }),
  /**
   * A column of dates or numbers. Later rows are then predicted from earlier ones, and a regression carries its
   * trend past the last of them.
   */
  time: option(
    rule<string>("a column's name", (value) => typeof value === "string"),
    { aliases: ["timestamp", "time_col"] },
  ),
  /**
   * The kind of prediction. Unless an option implies another, a text, boolean or two-valued target
   * classifies.
   * @default from `loss`, `group` or `continueFrom`, or else from the target
   */
  task: option(oneOf("regression", "classification", "ranking")),
  /**
   * Of two classes, the one that `probability`, a threshold, precision and recall are about.
   * @default `true`, the greater number, or a word for yes; else neither
   */
  positive: option(aLabel, { aliases: ["pos_label"] }),
  /**
   * The columns to learn from, in the order that the model lists them.
   * @default every column but the target, weight and group
   */
  features: option(columnNames),
  /** Columns to leave out. */
  exclude: option(columnNames, { aliases: ["ignore_column", "ignored_features"] }),
  /**
   * The types of some columns, by name, such as `{ postcode: "category" }`.
   * @default inferred
   */
  types: option(anObject<Record<string, ColumnType>>(), {
    aliases: [
      "categorical_feature",
      "categorical_features",
      "cat_features",
      "text_features",
      "feature_types",
    ],
  }),
  /**
   * The tokeniser's options, as for topics. A column keeps stop words unless `language` or `stopWords` is
   * given.
   */
  text: option(anObject<TextOptions>()),
  /** The most bins for a number. */
  bins: option(integer(2, MAX_BINS), { default: 255, aliases: ["max_bin", "max_bins", "border_count"] }),
  /** How many of a column's commonest levels are kept. The rest count as unseen, as do those of one row among more than 255. */
  maxCategories: option(integer(1, MAX_CATEGORIES), { default: MAX_CATEGORIES - 1 }),
  /** `"compact"` stores the binned table in the least memory. The model is the same. */
  storage: option(oneOf("auto", "compact"), { default: "auto" }),
  /**
   * Features that are seldom set in the same row share a column. A `maxConflictRate` of 0 loses nothing, and
   * one above 0 lets that share of the rows lose a value. `false` turns it off.
   */
  bundle: option(aBundling, {
    default: { maxConflictRate: 0 },
    aliases: ["enable_bundle", "max_conflict_rate"],
  }),
};

export interface DataOptions extends RequiredOf<typeof DATA_OPTIONS>, OptionsOf<typeof DATA_OPTIONS> {}
