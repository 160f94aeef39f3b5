// The columns of a file that a model reads.

import type { Frame, Warning } from "../core/types.js";
import { COLUMNS, type FrameColumn } from "../frame/column.js";
import type { ColumnFrame } from "../frame/stored/frame.js";
import { importedKey } from "../schema/read/names.js";
import { SCHEMA, type Schema, type SchemaColumn } from "../schema/schema.js";

/** Stands in for a model in a reader's option `like`, which looks only at the schema. */
export const likeSchema = (schema: Schema) => ({ treeCount: 0, [SCHEMA]: schema });

export const frameColumns = (frame: Frame): ReadonlyMap<string, FrameColumn> =>
  (frame as ColumnFrame)[COLUMNS].columns;

export const namesOf = ({ types }: Frame): string[] => types.map(({ name }) => name);

/** The schema's columns, by the `names` that a file has for them. */
export function columnsIn(schema: Schema, names: string[]): Map<string, SchemaColumn> {
  const present = new Set(names);
  const nameOf = ({ name }: SchemaColumn): string =>
    present.has(name) ? name : importedKey(names, name, schema) || name;
  return new Map(schema.columns.map((column) => [nameOf(column), column]));
}

/** The frame's warnings, without those about columns that neither the schema nor `others` name. */
export function warningsFor(schema: Schema, frame: Frame, others: unknown[] = []): Warning[] {
  const used = columnsIn(schema, namesOf(frame));
  return frame.warnings.filter(
    ({ column }) => column === undefined || used.has(column) || others.includes(column),
  );
}
