// The last steps from a file's cells to a frame, which are the same for every format.

import { CoppiceError, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import type { Pacer } from "../../core/pacing.js";
import type { Frame, Warning } from "../../core/types.js";
import type { RawColumn } from "../../frame/stored/raw-column.js";
import { buildFrame } from "../../schema/frames/build.js";
import { isBlank } from "../../schema/read/cells.js";
import type { CsvOptions } from "./options.js";
import { endsInTotals } from "./totals.js";

/** What a reader makes of a file. */
export interface StoredTable {
  columns: RawColumn[];
  length: number;
  /** The columns' names as written, if the file has any. */
  header?: string[];
  warnings: Warning[];
  lineOf(row: number): number;
  delimiter?: string;
}

export const blankRowsWarning = (line: number): Warning => ({
  code: "BLANK_ROWS",
  message: `Skipped blank rows, the first on line ${line}.`,
});

export const totalsWarning = (line: number): Warning => ({
  code: "TOTALS_ROW",
  message: `Skipped line ${line}, which adds up other rows.`,
});

export function checkTypedNames(columns: RawColumn[], { types = {} }: CsvOptions): void {
  const names = new Set(columns.map(({ name }) => name));
  const column = Object.keys(types).find((name) => !names.has(name));
  if (column === undefined) return;
  const message = `The option "types" names the column ${show(column)}, which the file does not have.${suggestion(column, names)}`;
  throw new CoppiceError("INVALID_OPTION", message, { column, option: "types" });
}

/**
 * Leaves out the empty, unnamed columns that trailing separators make, and warns of names that were made up.
 */
function realColumns({ columns, header, warnings }: StoredTable): RawColumn[] {
  return columns.filter((raw, index) => {
    const given = header?.[index];
    if (given === raw.name) return true;
    const mayBeLeftOut = !given && (header || index === columns.length - 1);
    if (
      mayBeLeftOut &&
      !raw.hasNumbers &&
      raw.texts.length === raw.texts.distinct.length &&
      raw.texts.distinct.every(isBlank)
    )
      return false;
    if (header) {
      const message = `Column ${show(raw.name)} ${given ? `was named ${show(given)}, like an earlier one` : "had no name"}.`;
      warnings.push({ code: "COLUMN_RENAMED", message, column: raw.name });
    }
    return true;
  });
}

export async function finishTable(table: StoredTable, options: CsvOptions, pacer: Pacer): Promise<Frame> {
  const { columns, length, warnings, delimiter, lineOf } = table;
  if (length === 0) {
    const mayBePath = columns.length === 1 && delimiter !== undefined;
    const hint = mayBePath ? ` If ${show(columns[0].name)} is a path, pass the file's content or a URL.` : "";
    throw new CoppiceError(
      "INVALID_DATA",
      `The file has ${columns.length > 0 ? "a header and " : ""}no rows.${hint}`,
    );
  }
  checkTypedNames(columns, options);
  const rows = (await endsInTotals(columns, length, pacer)) ? length - 1 : length;
  if (rows < length) warnings.push(totalsWarning(lineOf(rows)));
  return buildFrame({ columns: realColumns(table), rows, warnings, delimiter, lineOf }, options, pacer);
}
