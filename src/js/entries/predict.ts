export { CoppiceError, type ErrorCode } from "../core/errors.js";
export type {
  Cell,
  Column,
  ColumnType,
  Csr,
  Dense,
  Frame,
  Label,
  Report,
  Row,
  Source,
  Table,
  Warning,
} from "../core/types.js";
export type { Model } from "../model/file.js";
export { loadModel } from "../model/load/load-model.js";
export type { InferOptions } from "../model/topics/options.js";
export type { Doc, TopicModel, TopicTraining, TopWord } from "../model/topics/types.js";
export type { Trained } from "../model/trained.js";
export type { RowOptions } from "../model/trees/options.js";
export type {
  BoostedOrForestModel,
  Contribution,
  Explanation,
  GamModel,
  Importance,
  Shape,
  Tree,
  TreeLeaf,
  TreeModel,
  TreeSplit,
} from "../model/trees/types.js";
export { configure } from "../runtime/assets/configure.js";
