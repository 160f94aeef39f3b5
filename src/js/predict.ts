export { configure } from "./assets/configure.js";
export { CoppiceError, type ErrorCode } from "./errors.js";
export { loadModel } from "./model/load.js";
export type { Doc, InferOptions, TopicModel, TopicTraining, TopWord } from "./model/topic-types.js";
export type {
  Contribution,
  Explanation,
  GamModel,
  Importance,
  RowOptions,
  Shape,
  Tree,
  TreeLeaf,
  TreeModel,
  TreeSplit,
} from "./model/tree-types.js";
export type {
  Cell,
  Column,
  ColumnType,
  Csr,
  Dense,
  Frame,
  Label,
  Model,
  Report,
  Row,
  Source,
  Table,
  Warning,
} from "./types.js";
