// The JSON head of a tree model's file.

import { CoppiceError } from "../../core/errors.js";
import { MAX_FEATURES, MAX_MODEL_COLUMNS } from "../../core/limits.js";
import { isListOf, isRecord } from "../../core/options.js";
import type { Spelling } from "../../core/spelling.js";
import type { Label } from "../../core/types.js";
import type { Schema, SchemaColumn } from "../../schema/schema.js";
import { checkTokenizer } from "../../text/read/spec.js";
import { checkFile } from "../file.js";
import { aThreshold } from "./options.js";
import type { TreeModel } from "./types.js";

export interface TreeHead {
  kind: TreeModel["kind"];
  /** A value of the option `loss`. An imported model has none if its objective is not one of ours. */
  loss?: string;
  schema: Schema;
}

/** A date had no day of the month or of the year. */
const FORMAT_1_DATE_PARTS = 4;

/** JSON has no infinity, so such a level is written as text. Levels match by their string form anyway. */
const writeLevels = (levels?: Label[]) =>
  levels?.map((level) => (typeof level === "number" && !Number.isFinite(level) ? String(level) : level));

/** A run of `n` empty words is written as `n`. */
function writeWords(vocabulary?: string[]): (string | number)[] | undefined {
  const written: (string | number)[] = [];
  for (const word of vocabulary ?? []) {
    const last = written.at(-1);
    if (!word && typeof last === "number") written[written.length - 1] = last + 1;
    else written.push(word || 1);
  }
  return vocabulary && written;
}

/** Undoes `writeWords`, and gives at most `most` words. */
function readWords(written: unknown, most: number): string[] {
  checkFile(isListOf(written, "string", "number"), "a column is malformed");
  const words: string[] = [];
  for (const entry of written as (string | number)[]) {
    const isWord = typeof entry === "string";
    const end = words.length + (isWord ? 1 : entry);
    checkFile(end <= most, `it has more than ${MAX_FEATURES} features`);
    while (words.length < end) words.push(isWord ? entry : "");
  }
  return words;
}

/** A run of `n` unnamed number columns with no record is written as `n`, or `-n` if they are optional. */
export function writeHead({ kind, loss, schema }: TreeHead): unknown {
  const columns: (object | number)[] = [];
  schema.columns.forEach((column, index) => {
    const last = columns.at(-1);
    const sign = column.optional ? -1 : 1;
    const { name, type, spelling, range, missingShare, omitted } = column;
    if (type !== "number" || name !== `f${index}` || (spelling ?? range ?? missingShare ?? omitted)) {
      columns.push({
        ...column,
        categories: writeLevels(column.categories),
        vocabulary: writeWords(column.vocabulary),
      });
    } else if (typeof last === "number" && last * sign > 0) columns[columns.length - 1] = last + sign;
    else columns.push(sign);
  });
  return { kind, loss, schema: { ...schema, columns, classes: writeLevels(schema.classes) } };
}

const isLevels = (list: unknown): boolean => isListOf(list, "string", "number", "boolean");

function checkKnown(known: boolean): void {
  if (!known) throw new CoppiceError("UNSUPPORTED_MODEL", "The model needs a newer release of coppice.");
}

const isFiniteList = (list: unknown): boolean => Array.isArray(list) && list.every(Number.isFinite);

/** Checks the parts of a spelling that are more than compared. */
function checkSpelling(spelling: unknown = {}): void {
  checkFile(isRecord(spelling), "a spelling is malformed");
  const { missing = [], booleans = [], months = {}, firstYear = 0 } = spelling as Spelling;
  const hasNumbers = isRecord(months) && isFiniteList([firstYear, ...Object.values(months)]);
  checkFile(
    hasNumbers && isListOf(missing, "string") && isListOf(booleans, "string"),
    "a spelling is malformed",
  );
}

function checkColumn(column: unknown, mostWords: number): SchemaColumn {
  const {
    name,
    type,
    categories,
    vocabulary,
    tokenizer,
    spelling,
    parts,
    range = [],
    missingShare = 0,
  } = (column ?? {}) as SchemaColumn;
  const named = typeof name === "string" && typeof type === "string";
  const hasLevels = categories === undefined || (type === "category" && isLevels(categories));
  const hasRecord =
    isFiniteList(range) &&
    Number.isFinite(missingShare) &&
    (parts ?? FORMAT_1_DATE_PARTS) === FORMAT_1_DATE_PARTS;
  checkFile(named && hasLevels && hasRecord, "a column is malformed");
  checkSpelling(spelling);
  checkKnown(["number", "category", "date", "time", "text"].includes(type));
  if (type === "text") {
    checkTokenizer(tokenizer);
    return { ...(column as SchemaColumn), vocabulary: readWords(vocabulary, mostWords) };
  }
  checkFile(vocabulary === undefined && tokenizer === undefined, "a column is malformed");
  return column as SchemaColumn;
}

/** Gives the schema of a format 1 file the record under which it reads cells as that release did. */
function migrate(schema: Schema): Schema {
  const columns = schema.columns.map((column) =>
    column.type === "date" ? { ...column, parts: FORMAT_1_DATE_PARTS } : column,
  );
  return { ...schema, columns, cellRules: 1, ...(schema.classes?.length === 2 && { positive: 1 }) };
}

/** `version` is the format of the file. */
export function readHead(head: unknown, version?: number): TreeHead {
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
  const { positive, threshold } = schema;
  checkFile(
    (positive === undefined || (schema.classes?.length === 2 && (positive === 0 || positive === 1))) &&
      (threshold === undefined || (positive !== undefined && aThreshold.accepts(threshold))),
    "its classes are malformed",
  );
  checkFile(isListOf([schema.target, loss], "string", "undefined"), "its target is malformed");
  checkKnown((schema.cellRules ?? 1) === 1 && ["xgboost", "lightgbm", undefined].includes(schema.imported));
  checkSpelling(schema.targetSpelling);
  const columns: SchemaColumn[] = [];
  let words = 0;
  for (const column of head.schema.columns) {
    if (typeof column !== "number") {
      const checked = checkColumn(column, MAX_FEATURES - words);
      words += checked.vocabulary?.length ?? 0;
      columns.push(checked);
      continue;
    }
    const end = columns.length + Math.abs(column);
    checkFile(end <= MAX_MODEL_COLUMNS, `it has more than ${MAX_MODEL_COLUMNS} columns`);
    while (columns.length < end)
      columns.push({ name: `f${columns.length}`, type: "number", optional: column < 0 });
  }
  const read = { ...schema, columns };
  return { kind, loss, schema: version === 1 ? migrate(read) : read };
}
