export type { Cell, Column, ColumnType, Frame, Progress, Source, Warning } from "../core/types.js";
export { readTable } from "../readers/read-table.js";
export type { CsvOptions, TableOptions } from "../readers/table/options.js";
