// The JSON head of a tree model's file.

import { CoppiceError } from "../../core/errors.js";
import { MAX_MODEL_COLUMNS } from "../../core/limits.js";
import { isListOf, isRecord } from "../../core/options.js";
import type { Label } from "../../core/types.js";
import type { Schema, SchemaColumn } from "../../schema/schema.js";
import { checkTokenizer } from "../../text/read/spec.js";
import { checkFile } from "../file.js";
import type { TreeModel } from "./types.js";

export interface TreeHead {
  kind: TreeModel["kind"];
  /** A value of the option `loss`. An imported model has none if its objective is not one of ours. */
  loss?: string;
  schema: Schema;
}

/** JSON has no infinity, so such a level is written as text. Levels match by their string form anyway. */
const writeLevels = (levels?: Label[]) =>
  levels?.map((level) => (typeof level === "number" && !Number.isFinite(level) ? String(level) : level));

/** A run of `n` unnamed number columns is written as `n`, or `-n` if they are optional. */
export function writeHead({ kind, loss, schema }: TreeHead): unknown {
  const columns: (SchemaColumn | number)[] = [];
  schema.columns.forEach((column, index) => {
    const last = columns.at(-1);
    const sign = column.optional ? -1 : 1;
    if (column.type !== "number" || column.name !== `f${index}`) {
      columns.push({ ...column, categories: writeLevels(column.categories) });
    } else if (typeof last === "number" && last * sign > 0) columns[columns.length - 1] = last + sign;
    else columns.push(sign);
  });
  return { kind, loss, schema: { ...schema, columns, classes: writeLevels(schema.classes) } };
}

const isLevels = (list: unknown): boolean => isListOf(list, "string", "number", "boolean");

function checkKnown(known: boolean): void {
  if (!known) throw new CoppiceError("UNSUPPORTED_MODEL", "The model needs a newer release of coppice.");
}

function checkColumn(column: unknown): SchemaColumn {
  const { name, type, categories, vocabulary, tokenizer } = (column ?? {}) as SchemaColumn;
  const named = typeof name === "string" && typeof type === "string";
  checkFile(named && (categories === undefined || isLevels(categories)), "a column is malformed");
  checkKnown(["number", "category", "date", "text"].includes(type));
  if (type === "text") {
    checkFile(isListOf(vocabulary, "string"), "a column is malformed");
    checkTokenizer(tokenizer);
  } else checkFile(vocabulary === undefined && tokenizer === undefined, "a column is malformed");
  return column as SchemaColumn;
}

export function readHead(head: unknown): TreeHead {
  checkFile(
    isRecord(head) && isRecord(head.schema) && Array.isArray(head.schema.columns),
    "it has no columns",
  );
  const { kind, loss, schema } = head as unknown as TreeHead;
  checkKnown(["boosted", "forest", "gam"].includes(kind));
  checkKnown(["regression", "classification", "ranking"].includes(schema.task));
  const classified = schema.task === "classification";
  checkFile(
    classified ? isLevels(schema.classes) : schema.classes === undefined,
    "its classes are malformed",
  );
  checkFile(isListOf([schema.target, loss], "string", "undefined"), "its target is malformed");
  const columns: SchemaColumn[] = [];
  for (const column of head.schema.columns) {
    if (typeof column !== "number") {
      columns.push(checkColumn(column));
      continue;
    }
    const end = columns.length + Math.abs(column);
    checkFile(end <= MAX_MODEL_COLUMNS, `it has more than ${MAX_MODEL_COLUMNS} columns`);
    while (columns.length < end)
      columns.push({ name: `f${columns.length}`, type: "number", optional: column < 0 });
  }
  return { kind, loss, schema: { ...schema, columns } };
}
