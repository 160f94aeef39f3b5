export * from "./predict.js";
export { tokenize } from "./text/tokenize.js";
export type { TextOptions } from "./text/vocabulary.js";
export type { Corpus } from "./topics/corpus.js";
export { inferTopics } from "./topics/infer.js";
export type { TopicOptions } from "./topics/options.js";
export { trainTopics } from "./topics/train.js";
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
