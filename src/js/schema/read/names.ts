// Finds a model's columns in a row or a table.

import { CoppiceError, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import type { TableView } from "../../frame/view.js";
import type { Schema, SchemaColumn } from "../schema.js";

const spaced = (name: string): string => name.replace(/[\s_]+/g, " ").trim();
const squashed = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, "");

const namesOf = new WeakMap<Schema, Set<string>>();

function otherKeys(keys: readonly string[], schema: Schema): string[] {
  const known = namesOf.get(schema) ?? new Set(schema.columns.map(({ name }) => name));
  namesOf.set(schema, known);
  return keys.filter((key) => !known.has(key) && key !== schema.target);
}

/** The key that stands for an imported model's column. LightGBM writes a space as `_`, and frames trim names. */
export const importedKey = (keys: readonly string[], name: string, schema: Schema): string | undefined =>
  schema.imported && otherKeys(keys, schema).find((key) => spaced(key) === spaced(name));

/** Whether a row or a table may lack the column, whatever else it has. */
export const mayLack = ({ omitted, optional }: SchemaColumn, { cellRules }: Schema): boolean =>
  !!(omitted || (cellRules && optional));

export function refuseAbsent(
  keys: readonly string[],
  column: string,
  schema: Schema,
  owner: string,
  row?: number,
): never {
  const hint = suggestion(column, otherKeys(keys, schema).slice(0, 2000)).replace(
    /Did you mean (.*)\?/s,
    "It has $1.",
  );
  const message = `${owner} has no column ${show(column)}.${hint} Give null for a missing value, or set allowAbsent.`;
  throw new CoppiceError("INVALID_DATA", message, { column, row });
}

/** A row may lack the key of a column that had missing values, unless it has that name in another spelling. */
export function checkAbsent(record: object, column: SchemaColumn, schema: Schema, row?: number): void {
  const { name, optional } = column;
  const keys = Object.keys(record);
  if (optional && !otherKeys(keys, schema).some((key) => squashed(key) === squashed(name))) return;
  refuseAbsent(keys, name, schema, row === undefined ? "The row" : `Row ${row}`, row);
}

/** The table's name for each of the schema's columns. With `byName`, they are never matched by position. */
export function matchNames(
  view: TableView,
  schema: Schema,
  { allowAbsent, byName }: { allowAbsent?: boolean; byName?: boolean },
): readonly string[] {
  const names = schema.columns.map(({ name }) => name);
  if (view.named && schema.imported) {
    return names.map((name) => (view.has(name) ? name : (importedKey(view.names, name, schema) ?? name)));
  }
  const width = view.names.length;
  if (view.named || byName || width === schema.width) return names;
  // A model trained on some of a matrix's columns also accepts the whole matrix, and picks them out by name.
  const chosen =
    names.every(view.has) &&
    (view.has(schema.target ?? "") || names.some((name, index) => name !== view.names[index]));
  if (chosen && (view.matrix || width !== names.length)) return names;
  if (width === names.length || (allowAbsent && width < names.length))
    return names.map((_, index) => `f${index}`);
  throw new CoppiceError(
    "INVALID_DATA",
    `The table has ${width} columns, but the model takes ${names.length}.`,
  );
}
