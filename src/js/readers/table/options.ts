import {
  aBoolean,
  aColumnType,
  aString,
  either,
  isListOf,
  isRecord,
  numberWhere,
  type OptionsOf,
  ofType,
  oneOf,
  option,
  rule,
} from "../../core/options.js";
import type { ColumnType, Progress } from "../../core/types.js";
import { schemaOf } from "../../schema/frames/build.js";

const aTreeModel = rule<{ readonly treeCount: number }>(
  "a tree model",
  (value) => schemaOf(value) !== undefined,
);
const aDelimiter = rule<string>(
  "text without quotes or line breaks",
  (value) => typeof value === "string" && /^[^"\r\n\uFEFF]+$/.test(value),
);
const strings = rule<string[]>("an array of strings", (value) => isListOf(value, "string"));
const columnTypes = rule<Record<string, ColumnType>>(
  `an object whose values are ${aColumnType.expected}`,
  (value) => isRecord(value) && Object.values(value).every(aColumnType.accepts),
);
const anAbortSignal = rule<AbortSignal>(
  "an AbortSignal",
  (value) => isRecord(value) && typeof value.throwIfAborted === "function",
);

export const CSV_OPTIONS = {
  /**
   * What separates cells.
   * @default a `sep=;` line; else tab, `;`, `,` or `|`, whichever fits the first 100 rows
   */
  delimiter: option(aDelimiter, { aliases: ["sep", "separator"] }),
  /**
   * The character that makes the next quote, separator, line end or repeat of itself part of a cell.
   * @default none: a quote inside a cell is written twice
   */
  escape: option(oneOf("\\"), { aliases: ["escapechar"] }),
  /**
   * The decimal mark.
   * @default what the numbers in the file show
   */
  decimal: option(oneOf(".", ",")),
  /**
   * A `TextDecoder` label. Excel writes `"windows-1252"` (plain CSV) or `"utf-16le"` (Unicode text).
   * @default `"utf-8"`; other bytes are an error
   */
  encoding: option(aString),
  /**
   * Whether a row names the columns.
   * @default yes, unless the first row looks like data
   */
  header: option(aBoolean),
  /**
   * Cells that count as missing, such as `["-999"]`. In category and text columns they replace the usual
   * spellings.
   * @default the usual spellings, such as `NA`
   */
  missing: option(strings, { aliases: ["na_values"] }),
  /**
   * How to read `03/04/2024`. Needed only if no date in the file shows the order.
   * @default what the dates in the file show
   */
  dateOrder: option(oneOf("dmy", "mdy"), { aliases: ["dayfirst"] }),
  /** Keeps levels apart that differ only in case, such as `Yes` and `yes`. */
  keepCase: option(aBoolean, { default: false }),
  /**
   * The types of some columns, by name.
   * @default inferred
   */
  types: option(columnTypes, { aliases: ["dtype"] }),
  /**
   * A model whose columns the file has. They get its types, and its spellings where the file leaves those open.
   */
  like: option(aTreeModel),
  /** Rejects with `signal.reason`, and cancels the stream. */
  signal: option(anAbortSignal),
  /** Gets the phase `"reading"`, in bytes. Where the size is not known, `total` equals `done`. */
  onProgress: option(ofType<(progress: Progress) => void>("function")),
};

export interface CsvOptions extends OptionsOf<typeof CSV_OPTIONS> {}

const aPlace = numberWhere("a whole number from 1", (place) => Number.isInteger(place) && place >= 1);

export const WORKBOOK_OPTIONS = {
  /**
   * The sheet's name, or its place in the workbook. Hidden sheets count.
   * @default the first sheet that is shown and holds a table
   */
  sheet: option(either(aString, aPlace), { aliases: ["sheet_name", "worksheet"] }),
};

export interface TableOptions extends CsvOptions, OptionsOf<typeof WORKBOOK_OPTIONS> {}
