import type { Column, Label, Table, TableLike } from "../../core/types.js";
import type { Trained } from "../../model/trained.js";
import type { GamModel, TreeModel } from "../../model/trees/types.js";
import type { Dataset } from "../dataset/dataset.js";
import type { OptionsFor } from "../options/column-names.js";
import type { DataOptions } from "../options/data.js";
import type {
  BoostOptions,
  ForestOptions,
  GamOptions,
  RegressionLoss,
  TrainOptions,
} from "../options/learners.js";
import { train } from "./train.js";

/** The options that imply whether a model predicts numbers or classes, and so narrow its type. */
type GivesNumbers =
  | { task: "regression" | "ranking" }
  | { loss: RegressionLoss | "lambdarank" }
  | { group: string | Column; task?: undefined; loss?: undefined };
type GivesClasses = { task: "classification" } | { loss: "log" };

/** Gradient-boosted trees: the most accurate learner on most tables. */
export function trainBoostedTrees<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & BoostOptions & GivesNumbers>,
): Promise<Trained<TreeModel<number, Float64Array>>>;
export function trainBoostedTrees<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & BoostOptions & GivesClasses>,
): Promise<Trained<TreeModel<Label, Label[]>>>;
export function trainBoostedTrees(dataset: Dataset, options?: BoostOptions): Promise<Trained<TreeModel>>;
export function trainBoostedTrees<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & BoostOptions>,
): Promise<Trained<TreeModel>>;
export function trainBoostedTrees(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("boosted", data, options);
}

/** A random forest, with an out-of-bag score in its report. */
export function trainForest<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & ForestOptions & { task: "regression" }>,
): Promise<Trained<TreeModel<number, Float64Array>>>;
export function trainForest<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & ForestOptions & { task: "classification" }>,
): Promise<Trained<TreeModel<Label, Label[]>>>;
export function trainForest(dataset: Dataset, options?: ForestOptions): Promise<Trained<TreeModel>>;
export function trainForest<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & ForestOptions>,
): Promise<Trained<TreeModel>>;
export function trainForest(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("forest", data, options);
}

/** An additive model: one shape for each feature, which can be read off a chart. */
export function trainGam<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & GamOptions & { task: "regression" }>,
): Promise<Trained<GamModel<number, Float64Array>>>;
export function trainGam<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & GamOptions & { task: "classification" }>,
): Promise<Trained<GamModel<Label, Label[]>>>;
export function trainGam(dataset: Dataset, options?: GamOptions): Promise<Trained<GamModel>>;
export function trainGam<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, DataOptions & GamOptions>,
): Promise<Trained<GamModel>>;
export function trainGam(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("gam", data, options);
}
