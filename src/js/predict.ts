export { configure } from "./assets/configure.js";
export { CoppiceError, type ErrorCode } from "./errors.js";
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
