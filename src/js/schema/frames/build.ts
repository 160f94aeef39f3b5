// Makes a frame from the columns that a reader has filled, whatever the format of its file.

import type { Pacer } from "../../core/pacing.js";
import type { Spelling } from "../../core/spelling.js";
import type { ColumnType, Frame, Warning } from "../../core/types.js";
import type { FrameColumn } from "../../frame/column.js";
import { gather } from "../../frame/span.js";
import { ColumnFrame } from "../../frame/stored/frame.js";
import { EMPTY, type RawColumn, TEXT } from "../../frame/stored/raw-column.js";
import { tidy } from "../../frame/tidy.js";
import { importedKey } from "../read/names.js";
import { SCHEMA, type Schema, type SchemaColumn } from "../schema.js";
import { isValueType } from "../typing/column-type.js";
import { Evidence } from "../typing/evidence.js";
import {
  type Draft,
  draftColumn,
  type FileFacts,
  finishColumns,
  type Typing,
  typeColumns,
} from "../typing/typing.js";
import { type LevelOptions, readLevels } from "./levels.js";
import { readValues, valueCell } from "./values.js";

/** The options of a reader that bear on types. */
export interface TypingOptions extends Pick<Spelling, "decimal" | "dateOrder" | "missing"> {
  keepCase?: boolean;
  types?: Record<string, ColumnType>;
  like?: object;
}

export interface RawFile extends FileFacts {
  columns: RawColumn[];
  rows: number;
  /** What the reader has skipped or guessed. */
  warnings: Warning[];
}

export const schemaOf = (model: unknown): Schema | undefined =>
  (model as { [SCHEMA]?: Schema } | undefined)?.[SCHEMA];

type Like = Partial<Pick<SchemaColumn, "type" | "spelling" | "categories" | "range">>;

/** How the model in `like` read each column, by the file's names. */
function likeColumns(schema: Schema | undefined, names: string[]): Map<string, Like> {
  if (!schema) return new Map();
  const present = new Set(names);
  const like = new Map<string, Like>();
  for (const column of schema.columns) {
    const name = present.has(column.name) ? column.name : importedKey(names, column.name, schema);
    // Under format 1, a frame reads a category's cells on its own. Without labels, a category holds codes.
    const keepsType = column.type !== "category" || (column.categories && !schema.cellRules);
    if (name !== undefined && keepsType) like.set(name, column);
  }
  const { target, classes, targetSpelling: spelling } = schema;
  if (target === undefined) return like;
  const isNumber = classes?.every((label) => typeof label === "number") ?? true;
  return like.set(
    target,
    isNumber ? { type: "number", spelling } : { type: "category", spelling, categories: classes },
  );
}

/** Gives the evidence of a column's cells, and how many cells hold each of its texts. */
async function survey(
  raw: RawColumn,
  rows: number,
  missing: string[] | undefined,
  isNeeded: boolean,
  pacer: Pacer,
) {
  const { values, shapes, texts } = raw;
  const evidence = new Evidence(missing);
  const counts = new Uint32Array(texts.length);
  const firstRows = new Uint32Array(texts.length);
  await pacer.forRanges(rows, (from, to) => {
    for (let row = from; row < to; row++) {
      const shape = shapes[row];
      if (shape === TEXT) {
        if (counts[values[row]]++ === 0) firstRows[values[row]] = row;
      } else if (shape !== EMPTY) evidence.addPlain(values[row], shape, 1, row);
    }
  });
  await pacer.forEach(isNeeded ? texts.length : 0, (i) => {
    if (counts[i] > 0) evidence.add(texts.at(i), counts[i], firstRows[i]);
  });
  return { evidence, counts: counts.slice(0, texts.distinct.length) };
}

async function frameColumn(
  raw: RawColumn,
  typing: Typing,
  counts: Uint32Array,
  options: LevelOptions,
  pacer: Pacer,
): Promise<FrameColumn> {
  const { type, spelling, certain, given } = typing;
  const { name, texts } = raw;
  const stored = {
    name,
    type,
    spelling,
    certain,
    given,
    isPlain: texts.length === 0,
    written: (row: number) => raw.written(row),
    map: raw.map.bind(raw),
  };
  if (type === "number") {
    const { at, of } = await readValues(raw, typing, pacer);
    return { ...stored, cell: at, cells: of };
  }
  if (!isValueType(type)) return { ...stored, ...(await readLevels(raw, counts, typing, options, pacer)) };
  const { at } = await readValues(raw, typing, pacer);
  const cell = (row: number) => valueCell(type, at(row));
  return { ...stored, cell, cells: (span) => gather(span, cell) };
}

export async function buildFrame(file: RawFile, options: TypingOptions, pacer: Pacer): Promise<Frame> {
  const { columns: raws, rows, lineOf } = file;
  const { decimal, dateOrder, keepCase, types = {} } = options;
  const given = { decimal, dateOrder, missing: options.missing?.map(tidy) };
  const likes = likeColumns(
    schemaOf(options.like),
    raws.map(({ name }) => name),
  );
  const declaredType = (name: string) => (Object.hasOwn(types, name) ? types[name] : undefined);
  const drafts: Draft[] = [];
  const textCounts: Uint32Array[] = [];
  for (const raw of raws) {
    const { name } = raw;
    const [declared, like] = [declaredType(name), likes.get(name)];
    const stated = declared ?? like?.type;
    const missing = given.missing ?? like?.spelling?.missing;
    const { evidence, counts } = await survey(raw, rows, missing, !stated || isValueType(stated), pacer);
    drafts.push(draftColumn({ name, evidence, declared, given, like }, file));
    textCounts.push(counts);
  }
  const columns: FrameColumn[] = [];
  const warnings = [...file.warnings];
  for (const [index, guessed] of finishColumns(drafts.splice(0)).entries()) {
    const { name } = raws[index];
    const { error } = guessed.findings;
    // What is ambiguous in a column that the model in `like` does not use must not stop the file from being scored.
    if (error && (!options.like || likes.has(name) || declaredType(name))) throw error;
    const [typing] = error
      ? typeColumns([{ name, evidence: new Evidence(), declared: "category", given }], file)
      : [guessed];
    const levelOptions = { keepCase, known: likes.get(name)?.categories };
    const column = await frameColumn(raws[index], typing, textCounts[index], levelOptions, pacer);
    columns.push({ ...column, isDeclared: declaredType(name) !== undefined });
    warnings.push(...typing.findings.warnings);
  }
  return new ColumnFrame(columns, rows, warnings, lineOf);
}
