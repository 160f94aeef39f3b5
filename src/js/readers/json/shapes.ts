// A file that is one object may hold a whole table, as web APIs and pandas write it.

import { isRecord } from "../../core/options.js";
import { tidy } from "../../frame/tidy.js";
import { checkShape } from "../table/limits.js";

type Entries = [string, unknown][];

const isNumbered = (value: unknown): value is object =>
  isRecord(value) && Object.keys(value).every((key) => /^\d+$/.test(tidy(key)));

/** Rows from columns that are arrays, or objects whose keys number the rows. */
function transpose(columns: Entries): object[] {
  const rows = new Map<string, Entries>();
  for (const [name, cells] of columns) {
    for (const [key, cell] of Object.entries(cells as object)) {
      const row = rows.get(key) ?? [];
      rows.set(key, row);
      row.push([name, cell]);
    }
  }
  checkShape(rows.size, columns.length);
  return Array.from(rows.values(), (row) => Object.fromEntries(row));
}

/** The rows in `document`, and the `key` that they are under if it has others too. Failing that, it is itself a row. */
export function rowsIn(document: Record<string, unknown>): { rows: object[]; key?: string } {
  const entries = Object.entries(document);
  const values = Object.values(document);
  const { columns, data } = document;
  const fitsColumns = (row: unknown): boolean =>
    Array.isArray(row) && row.length === (columns as unknown[]).length;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(fitsColumns)) {
    const names = columns.map((name) => (typeof name === "object" ? JSON.stringify(name) : String(name)));
    return { rows: [names, ...data] };
  }
  const isRows = (value: unknown): value is object[] =>
    Array.isArray(value) && value.length > 0 && (value.every(isRecord) || value.every(Array.isArray));
  const isColumn = (value: unknown): boolean =>
    Array.isArray(value) && value.length === (values[0] as unknown[]).length;
  const lists = entries.filter((entry): entry is [string, object[]] => isRows(entry[1]));
  if (lists.length < values.length && (values.every(isColumn) || values.every(isNumbered)))
    return { rows: transpose(entries) };
  if (lists.length > 0) {
    const [key, rows] = lists.reduce((longest, list) =>
      list[1].length > longest[1].length ? list : longest,
    );
    return { rows, key: entries.length > 1 ? key : undefined };
  }
  return { rows: isNumbered(document) && values.every(isRecord) ? values : [document] };
}
