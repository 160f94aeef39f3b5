import { CoppiceError } from "../../core/errors.js";
import { checkOptions } from "../../core/options.js";
import type { StreamSource } from "../../core/source-stream.js";
import type { Frame } from "../../core/types.js";
import { readFrame } from "../file.js";
import { CSV_OPTIONS, type CsvOptions } from "../table/options.js";
import { readCsvTable } from "./table.js";

const OTHER_FORMATS = {
  xlsx: "an .xlsx workbook or another ZIP archive",
  parquet: "Parquet",
  "json-array": "JSON",
  "json-lines": "JSON",
};

/** Reads a CSV file as people save it, and infers each column's type. A string is the content, not a path. */
export async function readCsv(source: StreamSource, options: CsvOptions = {}): Promise<Frame> {
  checkOptions("readCsv", options, CSV_OPTIONS);
  return readFrame("readCsv", source, options, (file) => {
    if (file.format === "csv") return readCsvTable(file, options);
    const message = `The file looks like ${OTHER_FORMATS[file.format]}, not CSV. Read it with readTable from "coppice/files".`;
    throw new CoppiceError("INVALID_DATA", message);
  });
}
