import type { Spelling } from "../core/spelling.js";
import type { Cell, ColumnType } from "../core/types.js";
import type { Span } from "./span.js";

/** A column of a frame, which knows how its cells were written and how it read them. */
export interface FrameColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly spelling: Spelling;
  /** The part of `spelling` that is no guess: the caller's options, and what the column's own cells prove. */
  readonly certain: Spelling;
  /** Whether the reader was told its type. */
  readonly isDeclared?: boolean;
  /** The part of `certain` that the caller's options say. */
  readonly given: Spelling;
  /** Whether every cell that is not empty is a plain number. */
  readonly isPlain: boolean;
  /** The frame's own reading of a cell. */
  cell(row: number): Cell;
  /** The same for several rows, in a new array. */
  cells(span: Span): ArrayLike<Cell>;
  written(row: number): string | number;
  /** Gives `read(index)` for each index of `span`. It may call `read` only once for cells that are written alike. */
  map(span: Span, read: (index: number) => number): Float64Array;
}

/** Where a frame has a cell. */
export interface Origin {
  column: FrameColumn;
  row: number;
}

/** One column of any form of table, read a few rows at a time. */
export interface ColumnView {
  /** The type that the table itself states. */
  type?: ColumnType;
  /** May share memory with the caller's table. */
  cells(span: Span): ArrayLike<Cell>;
  /** Whether `values` are this very column, and not a copy. */
  is?(values: object): boolean;
  /** Set if the table is a frame. */
  from?: FrameColumn;
  /** Whether every row has an origin. The caller may have changed the cells of a frame's array. */
  whole?: boolean;
  /** Set if any row comes from a frame. */
  originOf?(row: number): Origin | undefined;
}

/** The key of a frame's columns by name. It is registered, so that separately bundled entries agree on it. */
export const COLUMNS = Symbol.for("coppice.columns");
/** The key of the hidden link from a frame's row to the frame. */
export const LINK = Symbol.for("coppice.link");

export interface Linked {
  [LINK]?: { columns: ReadonlyMap<string, FrameColumn>; row: number };
}

/** The origin of the cell `now`, which a frame handed out, unless the caller has changed it since. */
export const originIfUnchanged = (column: FrameColumn, row: number, now: Cell): Origin | undefined =>
  Object.is(column.cell(row)?.valueOf(), now?.valueOf()) ? { column, row } : undefined;

/** Where a frame has the cell `name` of a row that it handed out. */
export function originOf(record: object, name: string): Origin | undefined {
  const link = (record as Linked)[LINK];
  const column = link?.columns.get(name);
  return link && column && originIfUnchanged(column, link.row, (record as Record<string, Cell>)[name]);
}
