export * from "./predict.js";
export { crossValidate } from "./trees/cross-validate.js";
export { type Dataset, loadDataset, prepareDataset } from "./trees/dataset.js";
export { evaluate, type Scores } from "./trees/evaluate.js";
export type {
  BoostOptions,
  DataOptions,
  ForestOptions,
  GamOptions,
  Stopping,
  TreeOptions,
} from "./trees/options.js";
export { predictTable } from "./trees/predict-table.js";
export { trainBoostedTrees, trainForest, trainGam } from "./trees/trainers.js";
export type { Progress, RunOptions } from "./types.js";
export { type Capabilities, capabilities } from "./workers/capabilities.js";
