// In JSON and Parquet, a column may be inside a list, and so have several values in one row.

import { show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";

/** The values as one cell of JSON text. An empty list is a missing cell. */
export const listText = (values: unknown[]): string => (values.length > 0 ? JSON.stringify(values) : "");

export const listWarning = (column: string): Warning => ({
  code: "LIST_COLUMN",
  message: `Column ${show(column)} holds lists, which were read as text.`,
  column,
});
