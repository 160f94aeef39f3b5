import { CoppiceError, show } from "../core/errors.js";
import type { ArrowTable, Cell, Column, Frame, Row, Table } from "../core/types.js";
import { type ArrowColumn, viewArrowColumn } from "./arrow.js";
import { COLUMNS, type ColumnView, LINK, originIfUnchanged, originOf } from "./column.js";
import { checkMatrix, isList, type Matrix, readDense, readSparseColumn } from "./matrix.js";
import { rowAt } from "./span.js";
import type { ColumnFrame } from "./stored/frame.js";
import { viewColumn } from "./values.js";

/** Any `Table`, checked, and read a column and a few rows at a time. Nothing is copied up front. */
export interface TableView {
  rows: number;
  /** For `records`, the keys of the first row: later rows may have others. */
  names: readonly string[];
  /** How many columns are known so far. For `records`, that grows as keys are asked for. */
  width(): number;
  /** False where the names are made up: `f0`, `f1`, ... */
  named: boolean;
  /** Set if the table is an array of objects. */
  records?: readonly Record<string, Cell>[];
  matrix?: Matrix;
  /** The place of a name in `names`, or -1. */
  indexOf(name: string): number;
  /** Whether the table has the column. For `records`, whether any row has the key. */
  has(name: string): boolean;
  /** For `records` any name gives a column, since a later row may have that key. */
  column(name: string): ColumnView | undefined;
}

function refuse(message: string, place?: { column?: string; row?: number }): never {
  throw new CoppiceError("INVALID_DATA", message, place);
}

function createView(
  rows: number,
  header: readonly string[] | number,
  columnAt: (index: number) => ColumnView,
) {
  const named = typeof header !== "number";
  const names = named ? header : Array.from({ length: header }, (_, index) => `f${index}`);
  const places = new Map<string, number>();
  for (let index = 0; named && index < names.length; index++) {
    const column = names[index];
    if (places.has(column)) refuse(`The table has two columns named ${show(column)}.`, { column });
    places.set(column, index);
  }
  const indexOf = (name: string): number => {
    const index = named ? places.get(name) : Number(name.slice(1));
    return index !== undefined && names[index] === name ? index : -1;
  };
  const column = (name: string) => (indexOf(name) < 0 ? undefined : columnAt(indexOf(name)));
  return {
    rows,
    names,
    width: () => names.length,
    named,
    indexOf,
    column,
    has: (name: string) => indexOf(name) >= 0,
  };
}

/** After this many searches for keys that the first row lacks, it pays to list the rows that have each key. */
const SEARCHES_BEFORE_INDEX = 64;

/** The rows that have each key, for the keys that few rows have. */
function indexRareKeys(records: readonly object[]): Map<string, Set<number> | undefined> {
  const index = new Map<string, Set<number> | undefined>();
  records.forEach((record, row) => {
    for (const key in record) {
      if (!index.has(key)) index.set(key, new Set());
      if ((index.get(key)?.add(row).size ?? 0) * 32 > records.length) index.set(key, undefined);
    }
  });
  return index;
}

function viewRows(rows: readonly Row[]): TableView {
  let linked = false;
  const width = Array.isArray(rows[0]) || ArrayBuffer.isView(rows[0]) ? (rows[0] as Column).length : -1;
  for (let row = 0; row < rows.length; row++) {
    const item = rows[row];
    if (Object(item) !== item) {
      refuse(`Row ${row} must be an object or an array, not ${show(item)}.`, { row });
    }
    if (width < 0 ? Array.isArray(item) : item.length !== width) {
      refuse(`Row ${row} must be ${width < 0 ? "an object" : `an array of ${width} values`}, as row 0 is.`, {
        row,
      });
    }
    linked ||= LINK in item;
  }
  const records = rows as Record<string | number, Cell>[];
  let index: ReturnType<typeof indexRareKeys> | undefined;
  let searches = 0;
  const indexFor = (key: string | number): typeof index => {
    if (records.length === 0 || key in records[0]) return undefined;
    if (++searches > SEARCHES_BEFORE_INDEX) index ??= indexRareKeys(records);
    return index;
  };
  const viewKey = (key: string | number): ColumnView => {
    const holders = indexFor(key)?.get(key as string);
    return {
      cells(span) {
        const inherited = key in Object.prototype;
        const cells = new Array<Cell>(span.count);
        for (let i = 0; i < span.count; i++) {
          const row = rowAt(span, i);
          if (holders && !holders.has(row)) continue;
          cells[i] = inherited && !Object.hasOwn(records[row], key) ? undefined : records[row][key];
        }
        return cells;
      },
      originOf: linked ? (row) => originOf(records[row], key as string) : undefined,
    };
  };
  if (width >= 0) return createView(rows.length, width, viewKey);
  const has = (name: string): boolean =>
    indexFor(name)?.has(name) ??
    records.some((record) => (name in Object.prototype ? Object.hasOwn(record, name) : name in record));
  const view = createView(rows.length, Object.keys(rows[0] ?? {}), viewKey);
  return { ...view, records, column: viewKey, has, width: () => index?.size ?? view.width() };
}

function viewFrame(frame: Frame): TableView {
  const own = (frame as Partial<ColumnFrame>)[COLUMNS];
  const names = frame.types.map(({ name }) => name);
  return createView(frame.length, names, (index) => {
    const { name, type } = frame.types[index];
    const column = own?.columns.get(name);
    if (column && !own?.arrays.has(name)) {
      return { type, cells: column.cells, from: column, whole: true, originOf: (row) => ({ column, row }) };
    }
    // The caller has this array, and may have changed its cells.
    const cells = frame.column(name);
    return {
      ...viewColumn(cells, type),
      from: column,
      originOf: column && ((row) => originIfUnchanged(column, row, cells[row])),
    };
  });
}

function viewColumns(table: Record<string, unknown>): TableView {
  const names = Object.keys(table);
  const columns = names.map((column) => {
    const values = table[column];
    if (isList(values)) return values as Column;
    return refuse(
      `Column ${show(column)} must be an array, not ${show(values)}. Put a single row in an array.`,
      {
        column,
      },
    );
  });
  const rows = columns[0]?.length ?? 0;
  const odd = columns.findIndex((values) => values.length !== rows);
  if (odd >= 0) {
    const lengths = `${show(names[odd])} has ${columns[odd].length} values and ${show(names[0])} has ${rows}`;
    refuse(`The columns differ in length: ${lengths}.`, { column: names[odd] });
  }
  return createView(rows, names, (index) => viewColumn(columns[index]));
}

function viewMatrix(matrix: Matrix, absentEntry: number): TableView {
  checkMatrix(matrix);
  const columnAt = (index: number): ColumnView => ({
    cells: (span) =>
      matrix.format === "dense"
        ? readDense(matrix, span, [index])
        : readSparseColumn(matrix, span, index, absentEntry),
  });
  return { ...createView(matrix.shape[0], matrix.names ?? matrix.shape[1], columnAt), matrix };
}

/** `absentEntry` is what a column of a `Csr` holds where it has no entry. */
export function viewTable(table: Table, absentEntry = 0): TableView {
  if (Array.isArray(table)) return viewRows(table);
  const shape = (table ?? {}) as Partial<Matrix & Frame & ArrowTable & { then: unknown }>;
  if (typeof shape.then === "function") refuse("The table is a promise: await it first.");
  // The usual test with typeof and null is avoided, because the minifier of webpack 5.114 inverts it.
  if (Object(table) !== table || ArrayBuffer.isView(table)) {
    refuse(
      `A table must be an array of rows, an object of columns, a matrix or an Arrow table, not ${show(table)}.`,
    );
  }
  if (shape.format === "dense" || shape.format === "csr") return viewMatrix(table as Matrix, absentEntry);
  if (typeof shape.getChildAt === "function") {
    const arrow = table as ArrowTable;
    const names = arrow.schema.fields.map((field) => field.name);
    return createView(arrow.numRows, names, (index) =>
      viewArrowColumn(arrow.getChildAt(index) as ArrowColumn),
    );
  }
  return typeof shape.column === "function"
    ? viewFrame(table as Frame)
    : viewColumns(table as Record<string, unknown>);
}
