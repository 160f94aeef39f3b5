// What pandas notes in the Parquet files that it writes.

import type { KeyValue } from "hyparquet";
import { isRecord } from "../../core/options.js";

export interface PandasNotes {
  /** The columns that hold the index. */
  index: string[];
  /** An index that has a name and counts in steps, which no column holds. */
  range?: { name: string; start: number; step: number };
  /** The time zones of columns, by name. */
  zones: Map<unknown, string>;
}

/** pandas' name for a level of the index that has none. */
export const UNNAMED_INDEX = /^__index_level_\d+__$/;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function readPandasNotes(notes: KeyValue[] = []): PandasNotes {
  const { index_columns, columns } = Object(
    JSON.parse(notes.find(({ key }) => key === "pandas")?.value ?? "{}"),
  );
  const zones = new Map<unknown, string>();
  for (const { field_name, metadata } of listOf(columns).filter(isRecord))
    if (isRecord(metadata) && typeof metadata.timezone === "string") zones.set(field_name, metadata.timezone);
  const { name, start, step } = listOf(index_columns).find(isRecord) ?? {};
  return {
    index: listOf(index_columns).filter((level) => typeof level === "string"),
    range: typeof name === "string" ? { name, start: Number(start), step: Number(step) } : undefined,
    zones,
  };
}
