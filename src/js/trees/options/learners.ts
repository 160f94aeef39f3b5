// The options of the three tree learners.
//
// Each is passed on to the engine by its name, unless it is `translated`. The engine applies the defaults
// itself, since some of its choices depend on whether an option was given. A test checks that they agree.

import { MAX_LEAVES, MAX_ROUNDS, MAX_ROWS } from "../../core/limits.js";
import {
  aShare,
  aString,
  either,
  integer,
  isRecord,
  numberWhere,
  type OptionsOf,
  type OptionTable,
  oneOf,
  option,
  rule,
} from "../../core/options.js";
import { aThreshold } from "../../model/trees/options.js";
import type { TreeModel } from "../../model/trees/types.js";
import type { RunOptions } from "../../runtime/options.js";
import { aboveZeroBelowOne, anObject, fromZeroBelowOne } from "./rules.js";
import { aValidation } from "./validation.js";

const notNegative = numberWhere("a number of 0 or more", (value) => value >= 0);
const positive = numberWhere("a number above 0", (value) => value > 0);
const aTweediePower = numberWhere("a number above 1 and below 2", (power) => power > 1 && power < 2);
const aTreeModel = rule<TreeModel>(
  "a tree model",
  (model) => isRecord(model) && typeof model.predict === "function",
);

/** Other libraries use the same names for a booster's rounds and a forest's trees. */
const COUNT_ALIASES = [
  "n_estimators",
  "num_boost_round",
  "num_round",
  "num_iterations",
  "iterations",
  "max_iter",
  "epochs",
  "num_trees",
];

export const TREE_OPTIONS = {
  /**
   * The most leaves in a tree. The best leaf is split first.
   * @default 31 with `rounds`; 4,096 in a forest; else chosen
   */
  leaves: option(integer(2, MAX_LEAVES), { aliases: ["num_leaves", "max_leaves", "max_leaf_nodes"] }),
  /**
   * The most splits from the root to a leaf.
   * @default no limit
   */
  maxDepth: option(integer(1, MAX_LEAVES), { aliases: ["depth"] }),
  /**
   * The fewest rows in a leaf, counted exactly, whatever their weights.
   * @default chosen from the number of rows
   */
  minLeafRows: option(integer(1, MAX_ROWS), {
    aliases: ["min_data_in_leaf", "min_child_samples", "min_samples_leaf"],
  }),
  /**
   * The least sum of hessians in a leaf.
   * @default 0.001 times the median weight
   */
  minLeafHessian: option(notNegative, { aliases: ["min_child_weight", "min_sum_hessian_in_leaf"] }),
  /** The least gain, G²/H of the children less the parent's, for a split. */
  minGain: option(notNegative, {
    default: 0,
    aliases: ["gamma", "min_split_gain", "min_gain_to_split", "min_split_loss"],
  }),
  /** The L1 penalty on leaf values. */
  l1: option(notNegative, { default: 0, aliases: ["reg_alpha", "lambda_l1"] }),
  /**
   * The L2 penalty on leaf values.
   * @default 0 with `rounds` and in a forest; else chosen
   */
  l2: option(notNegative, {
    aliases: ["lambda", "reg_lambda", "lambda_l2", "l2_leaf_reg", "l2_regularization"],
  }),
  /**
   * The share of the rows that a tree is grown on.
   * @default 1 with `rounds`; 0.7 in a forest; else chosen
   */
  rowFraction: option(aShare, { aliases: ["subsample", "bagging_fraction", "max_samples"] }),
  /**
   * The share of the features drawn for each tree; in a forest, for each split.
   * @default 1 with `rounds`; else chosen
   */
  featureFraction: option(aShare, {
    aliases: ["colsample_bytree", "colsample_bylevel", "colsample_bynode", "max_features", "rsm"],
  }),
  /** From the root down, each node moves this share of the way to its parent's value. */
  smoothing: option(fromZeroBelowOne, { default: 0, aliases: ["path_smooth"] }),
  /**
   * A cap on a leaf's size, before the learning rate.
   * @default in boosting, 10 for `log` (2 or 3 in a tree for all classes) and `lambdarank`, and 1.5 for a log link; else no cap
   */
  maxLeafOutput: option(positive, { aliases: ["max_delta_step"] }),
  /**
   * `{ column: 1 }` or `-1`: the prediction only rises, or only falls, with a number or a date. Such a date
   * gives up its calendar parts. Not with `smoothing`, more than two classes, or a `continueFrom`
   * that was trained without it.
   */
  monotone: option(anObject<Record<string, 1 | -1>>(), {
    translated: true,
    aliases: ["monotone_constraints", "monotonic_cst"],
  }),
  /** Gives every class the same total weight. Probabilities then assume equal classes. */
  classWeight: option(oneOf("balanced"), {
    translated: true,
    aliases: ["scale_pos_weight", "is_unbalance", "auto_class_weights"],
  }),
};

export const STOPPING_OPTIONS = {
  /**
   * Exactly this many rounds, on all rows that are not in `validation`. With `earlyStopping`, the most.
   * @default chosen from the data
   */
  rounds: option(integer(1, MAX_ROUNDS), { aliases: ["trees", ...COUNT_ALIASES] }),
  /**
   * What each tree's values are multiplied by.
   * @default 0.1 for boosted trees with `rounds`; else chosen
   */
  learningRate: option(aShare, { aliases: ["eta", "lr", "shrinkage", "shrinkage_rate"] }),
  /**
   * Rows that are scored and not learned from. There is then one model, and it is the one that was scored.
   * Beside `fraction`, `take` is `"last"` or, by default, `"random"`, which is stratified. With `time`, the
   * fraction is the newest rows, and the model is then fitted again on all rows.
   */
  validation: option(aValidation, {
    translated: true,
    aliases: ["eval_set", "evals", "valid_sets", "validation_fraction", "validation_split"],
  }),
  /**
   * Stops after this many rounds without improvement, and keeps the best round. Without `validation`, folds
   * are made, as they are without `rounds`.
   */
  earlyStopping: option(integer(1, MAX_ROUNDS), {
    aliases: ["early_stopping_rounds", "early_stopping_round", "n_iter_no_change", "patience"],
  }),
  /**
   * What the curves show and stopping judges: any metric of the task, or `ndcg@K`.
   * @default the loss's own
   */
  metric: option(aString, { aliases: ["eval_metric", "scoring"] }),
};

export const BOOST_OPTIONS = {
  /**
   * What training minimises, which decides what the model predicts.
   * @default `"squared"`, `"log"` or `"lambdarank"`, by the task
   */
  loss: option(oneOf("squared", "absolute", "huber", "quantile", "poisson", "tweedie", "log", "lambdarank"), {
    aliases: ["objective", "loss_function"],
  }),
  /** The quantile that the loss `"quantile"` predicts. */
  quantile: option(aboveZeroBelowOne, { default: 0.5, aliases: ["alpha", "quantile_alpha"] }),
  /** The variance power of the loss `"tweedie"`. */
  tweediePower: option(aTweediePower, { default: 1.5, aliases: ["tweedie_variance_power"] }),
  /**
   * DART: half of the rounds leave out this share of the earlier ones, 50 at most. With k left out, the new
   * tree gets 1/(k+1) of the rate, and those keep k/(k+1) of their weight.
   * @default none
   */
  dropout: option(fromZeroBelowOne, { aliases: ["drop_rate", "rate_drop"] }),
  /**
   * Ranking only: each round learns from one query in this many.
   * @default every query
   */
  querySampling: option(integer(1, MAX_ROWS)),
  /**
   * The best model whose `save()` is no larger than this, not counting `metadata`. If none is that small, the
   * error gives the least size that is possible.
   * @default no limit
   */
  maxBytes: option(integer(1, Number.MAX_SAFE_INTEGER)),
  /**
   * Adds `rounds` more to a model with the same columns, classes and loss. A `Dataset` must have cuts at the
   * model's thresholds, as the one that it was trained on does; a table always fits.
   */
  continueFrom: option(aTreeModel, { translated: true, aliases: ["init_model", "xgb_model", "warm_start"] }),
};

export const FOREST_OPTIONS = {
  /** How many trees to grow: for each class, if there are more than two. */
  trees: option(integer(1, MAX_ROUNDS), { default: 100, aliases: ["rounds", ...COUNT_ALIASES] }),
};

export const TRAINER_OPTIONS = {
  /**
   * The probability from which the model predicts the positive class. `"f1"` chooses the one with the best F1 on
   * held-out rows.
   * @default that of `continueFrom`, or else the likelier class is predicted
   */
  threshold: option(either(aThreshold, oneOf("f1")), { translated: true }),
};

export interface TrainerOptions extends RunOptions, OptionsOf<typeof TRAINER_OPTIONS> {}
export interface TreeOptions extends TrainerOptions, OptionsOf<typeof TREE_OPTIONS> {}
export interface Stopping extends OptionsOf<typeof STOPPING_OPTIONS> {}
export interface BoostOptions extends TreeOptions, Stopping, OptionsOf<typeof BOOST_OPTIONS> {}
export interface ForestOptions extends TreeOptions, OptionsOf<typeof FOREST_OPTIONS> {}
export interface GamOptions extends TrainerOptions, Stopping {}

/** The options of any learner, once checked. */
export type TrainOptions = BoostOptions & ForestOptions;

export type RegressionLoss = Exclude<BoostOptions["loss"], "log" | "lambdarank" | undefined>;

export type Learner = "boosted" | "forest" | "gam";

/** Each learner's function, and the options that it takes besides those of the data and the job. */
export const LEARNERS: Record<Learner, { name: string; takes: OptionTable }> = {
  boosted: {
    name: "trainBoostedTrees",
    takes: { ...TREE_OPTIONS, ...STOPPING_OPTIONS, ...BOOST_OPTIONS, ...TRAINER_OPTIONS },
  },
  forest: { name: "trainForest", takes: { ...TREE_OPTIONS, ...FOREST_OPTIONS, ...TRAINER_OPTIONS } },
  gam: { name: "trainGam", takes: { ...STOPPING_OPTIONS, ...TRAINER_OPTIONS } },
};
