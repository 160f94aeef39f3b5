export type { CsvOptions } from "./csv/options.js";
export { readCsv } from "./csv/read.js";
export type { Cell, Column, ColumnType, Frame, Progress, Source, Warning } from "./types.js";
