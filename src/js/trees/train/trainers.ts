import type { Column, Label, Table } from "../../core/types.js";
import type { GamModel, TreeModel } from "../../model/trees/types.js";
import type { Dataset } from "../dataset/dataset.js";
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
export function trainBoostedTrees(
  table: Table,
  options: DataOptions & BoostOptions & GivesNumbers,
): Promise<TreeModel<number, Float64Array>>;
export function trainBoostedTrees(
  table: Table,
  options: DataOptions & BoostOptions & GivesClasses,
): Promise<TreeModel<Label, Label[]>>;
export function trainBoostedTrees(dataset: Dataset, options?: BoostOptions): Promise<TreeModel>;
export function trainBoostedTrees(table: Table, options: DataOptions & BoostOptions): Promise<TreeModel>;
export function trainBoostedTrees(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("boosted", data, options);
}

/** A random forest, with an out-of-bag score in its report. */
export function trainForest(
  table: Table,
  options: DataOptions & ForestOptions & { task: "regression" },
): Promise<TreeModel<number, Float64Array>>;
export function trainForest(
  table: Table,
  options: DataOptions & ForestOptions & { task: "classification" },
): Promise<TreeModel<Label, Label[]>>;
export function trainForest(dataset: Dataset, options?: ForestOptions): Promise<TreeModel>;
export function trainForest(table: Table, options: DataOptions & ForestOptions): Promise<TreeModel>;
export function trainForest(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("forest", data, options);
}

/** An additive model: one shape for each feature, which can be read off a chart. */
export function trainGam(
  table: Table,
  options: DataOptions & GamOptions & { task: "regression" },
): Promise<GamModel<number, Float64Array>>;
export function trainGam(
  table: Table,
  options: DataOptions & GamOptions & { task: "classification" },
): Promise<GamModel<Label, Label[]>>;
export function trainGam(dataset: Dataset, options?: GamOptions): Promise<GamModel>;
export function trainGam(table: Table, options: DataOptions & GamOptions): Promise<GamModel>;
export function trainGam(data: Table | Dataset, options?: TrainOptions): Promise<TreeModel> {
  return train("gam", data, options);
}
