// Makes a frame from the columns that a reader has filled, whatever the format of its file.

import type { Pacer } from "../../core/pacing.js";
import type { Spelling } from "../../core/spelling.js";
import type { ColumnType, Frame, Warning } from "../../core/types.js";
import type { FrameColumn } from "../../frame/column.js";
import { ColumnFrame } from "../../frame/frame.js";
import { EMPTY, type RawColumn, TEXT } from "../../frame/raw-column.js";
import { gather, rowAt, type Span } from "../../frame/span.js";
import { tidy } from "../../frame/tidy.js";
import { isValueType } from "../infer/column-type.js";
import { Evidence } from "../infer/evidence.js";
import { type ColumnToType, type FileFacts, type Typing, typeColumns } from "../infer/typing.js";
import { importedKey } from "../read/names.js";
import { SCHEMA, type Schema, type SchemaColumn } from "../schema.js";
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

type Like = Partial<Pick<SchemaColumn, "type" | "spelling" | "categories">>;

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
  evidence.forgetTexts();
  return { evidence, counts: counts.slice(0, texts.distinct.length) };
}

async function frameColumn(
  raw: RawColumn,
  typing: Typing,
  counts: Uint32Array,
  options: LevelOptions,
  pacer: Pacer,
): Promise<FrameColumn> {
  const { type, spelling, certain } = typing;
  const { name, texts } = raw;
  const stored = {
    name,
    type,
    spelling,
    certain,
    isPlain: texts.length === 0,
    written: (row: number) => raw.written(row),
  };
  if (type !== "number") {
    const value = isValueType(type) && (await readValues(raw, typing, pacer));
    const cell = value
      ? (row: number) => valueCell(type as "date" | "time", value(row))
      : await readLevels(raw, counts, typing, options, pacer);
    return { ...stored, cell, cells: (span) => gather(span, cell) };
  }
  const cell = await readValues(raw, typing, pacer);
  const cells = (span: Span): Float64Array => {
    const numbers = new Float64Array(span.count);
    for (let i = 0; i < span.count; i++) numbers[i] = cell(rowAt(span, i));
    return numbers;
  };
  return { ...stored, cell, cells };
}

export async function buildFrame(file: RawFile, options: TypingOptions, pacer: Pacer): Promise<Frame> {
  const { columns: raws, rows, lineOf } = file;
  const { decimal, dateOrder, keepCase, types = {} } = options;
  const given = { decimal, dateOrder, missing: options.missing?.map(tidy) };
  const likes = likeColumns(
    schemaOf(options.like),
    raws.map(({ name }) => name),
  );
  const surveyed: (ColumnToType & { counts: Uint32Array })[] = [];
  for (const raw of raws) {
    const { name } = raw;
    const [declared, like] = [Object.hasOwn(types, name) ? types[name] : undefined, likes.get(name)];
    const stated = declared ?? like?.type;
    const missing = given.missing ?? like?.spelling?.missing;
    surveyed.push({
      name,
      declared,
      given,
      like,
      ...(await survey(raw, rows, missing, !stated || isValueType(stated), pacer)),
    });
  }
  const columns: FrameColumn[] = [];
  const typings = typeColumns(surveyed, file);
  for (const [index, typing] of typings.entries()) {
    if (typing.findings.error) throw typing.findings.error;
    const levelOptions = { keepCase, known: likes.get(raws[index].name)?.categories };
    columns.push(await frameColumn(raws[index], typing, surveyed[index].counts, levelOptions, pacer));
  }
  const warnings = file.warnings.concat(typings.flatMap(({ findings }) => findings.warnings));
  return new ColumnFrame(columns, rows, warnings, lineOf);
}
