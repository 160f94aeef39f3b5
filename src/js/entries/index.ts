export type { Progress } from "../core/types.js";
export { type Capabilities, capabilities } from "../runtime/client/capabilities.js";
export type { RunOptions } from "../runtime/options.js";
export type { TextOptions } from "../text/build/options.js";
export { tokenize } from "../text/build/tokenize.js";
export type { Corpus } from "../topics/corpus.js";
export { inferTopics } from "../topics/infer.js";
export { matchTopics } from "../topics/match.js";
export type { TopicOptions } from "../topics/options.js";
export { trainTopics } from "../topics/train.js";
export { type Dataset, loadDataset, prepareDataset } from "../trees/dataset/dataset.js";
export type { DataOptions } from "../trees/options/data.js";
export type {
  BoostOptions,
  ForestOptions,
  GamOptions,
  Stopping,
  TreeOptions,
} from "../trees/options/learners.js";
export { crossValidate } from "../trees/score/cross-validate.js";
export { evaluate } from "../trees/score/evaluate.js";
export { splitRows } from "../trees/score/folds.js";
export { predictTable } from "../trees/score/predict-table.js";
export type { Scores } from "../trees/score/scores.js";
export { trainBoostedTrees, trainForest, trainGam } from "../trees/train/trainers.js";
export * from "./predict.js";
