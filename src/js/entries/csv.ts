export type { Cell, Column, ColumnType, Frame, Progress, Source, Warning } from "../core/types.js";
export { readCsv } from "../readers/csv/read.js";
export type { CsvOptions } from "../readers/table/options.js";
