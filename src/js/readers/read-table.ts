import { CoppiceError } from "../core/errors.js";
import { checkOptions } from "../core/options.js";
import type { StreamSource } from "../core/source-stream.js";
import type { Frame } from "../core/types.js";
import { createDecoder, readText } from "./decode.js";
import { type OpenFile, readFrame, readWhole } from "./file.js";
import type { StoredTable } from "./table/finish.js";
import { CSV_OPTIONS, type TableOptions, WORKBOOK_OPTIONS } from "./table/options.js";

async function readFormat(file: OpenFile, options: TableOptions): Promise<StoredTable> {
  const { format, source, pacer, progress } = file;
  if (format !== "xlsx" && (options.sheet ?? 1) !== 1) {
    const message = 'The option "sheet" is for workbooks, and the file is not one.';
    throw new CoppiceError("INVALID_OPTION", message, { option: "sheet" });
  }
  if (format === "csv") return (await import("./csv/table.js")).readCsvTable(file, options);
  if (format === "xlsx" || format === "parquet") {
    const whole = await readWhole(file);
    const table = await (format === "xlsx"
      ? (await import("./xlsx/read.js")).readWorkbook(whole, options)
      : (await import("./parquet/read.js")).readParquet(whole));
    whole.onProgress(1);
    return table;
  }
  const pieces = readText(source, createDecoder(options.encoding), (done) =>
    progress.update(done, source.size),
  );
  return (await import("./json/read.js")).readJson(pieces, format === "json-array", options, pacer);
}

/**
 * Reads a table from CSV, an .xlsx workbook, Parquet, a JSON array of rows or JSON Lines, and infers each
 * column's type. The format is told from the content. A string is the content, not a path.
 */
export async function readTable(source: StreamSource, options: TableOptions = {}): Promise<Frame> {
  checkOptions("readTable", options, { ...CSV_OPTIONS, ...WORKBOOK_OPTIONS });
  return readFrame("readTable", source, options, (file) => readFormat(file, options));
}
