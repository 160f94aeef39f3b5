import { CoppiceError, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import type { Cell, Column, Frame, Warning } from "../../core/types.js";
import { COLUMNS, type FrameColumn, LINK } from "../column.js";
import { gather, pickRows, type Span } from "../span.js";

/** Some rows of `column`, which share its storage. */
function takeRows(column: FrameColumn, rows: Uint32Array): FrameColumn {
  const inColumn = (span: Span): Span =>
    pickRows(span.picks?.map((row) => rows[row]) ?? rows.subarray(span.start, span.start + span.count));
  return {
    ...column,
    cell: (row) => column.cell(rows[row]),
    cells: (span) => column.cells(inColumn(span)),
    map: (span, read) => column.map(inColumn(span), read),
    written: (row) => column.written(rows[row]),
  };
}

export class ColumnFrame implements Frame {
  readonly types: Frame["types"];
  readonly #columns: Map<string, FrameColumn>;
  /** A column's array is made only when it is asked for, since it is larger than the cells as written. */
  readonly #arrays = new Map<string, Column>();
  readonly #lineOf: (row: number) => number;

  constructor(
    columns: FrameColumn[],
    readonly length: number,
    readonly warnings: Warning[],
    lineOf: (row: number) => number,
  ) {
    this.types = columns.map(({ name, type }) => ({ name, type }));
    this.#columns = new Map(columns.map((column) => [column.name, column]));
    this.#lineOf = lineOf;
  }

  get [COLUMNS](): { columns: ReadonlyMap<string, FrameColumn>; arrays: ReadonlyMap<string, Column> } {
    return { columns: this.#columns, arrays: this.#arrays };
  }

  column(name: string): Column {
    const cells = this.#arrays.get(name) ?? this.#named(name).cells({ start: 0, count: this.length });
    this.#arrays.set(name, cells);
    return cells;
  }

  text(name: string): string[] {
    const column = this.#named(name);
    return gather({ start: 0, count: this.length }, (row) => String(column.written(row)));
  }

  line(row: number): number {
    return this.#lineOf(this.#fromEitherEnd(row));
  }

  at(index: number): Record<string, Cell> {
    const [columns, row] = [this.#columns, this.#fromEitherEnd(index)];
    const cellOf = (name: string, column: FrameColumn): Cell =>
      this.#arrays.has(name) ? this.column(name)[row] : column.cell(row);
    // Unlike assignment, this makes "__proto__" an ordinary key.
    const record = Object.fromEntries(Array.from(columns, ([name, column]) => [name, cellOf(name, column)]));
    return Object.defineProperty(record, LINK, { value: { columns, row } });
  }

  take(rows: ArrayLike<number>): Frame {
    if (typeof rows !== "object" || !Number.isInteger(rows?.length)) {
      throw new CoppiceError("INVALID_DATA", `take needs an array of row numbers, not ${show(rows)}.`);
    }
    const { length } = rows;
    const indices = new Uint32Array(length);
    for (let i = 0; i < length; i++) indices[i] = this.#checked(rows[i]);
    const columns = Array.from(this.#columns.values(), (column) => takeRows(column, indices));
    const lineOf = this.#lineOf;
    const taken = new ColumnFrame(columns, length, this.warnings, (row) => lineOf(indices[row]));
    // The caller may have changed an array, so its cells go along.
    for (const [name, cells] of this.#arrays) {
      const picked = gather(pickRows(indices), (row) => cells[row]);
      taken.#arrays.set(name, cells instanceof Float64Array ? new Float64Array(picked as number[]) : picked);
    }
    return taken;
  }

  *[Symbol.iterator](): Iterator<Record<string, Cell>> {
    for (let row = 0; row < this.length; row++) yield this.at(row);
  }

  #named(name: string): FrameColumn {
    const column = this.#columns.get(name);
    if (column) return column;
    const hint = suggestion(String(name), this.#columns.keys());
    throw new CoppiceError("INVALID_DATA", `The table has no column ${show(name)}.${hint}`, { column: name });
  }

  #fromEitherEnd(row: number): number {
    return this.#checked(row < 0 && row >= -this.length ? row + this.length : row);
  }

  #checked(row: number): number {
    if (Number.isInteger(row) && row >= 0 && row < this.length) return row;
    throw new CoppiceError(
      "INVALID_DATA",
      `The table has ${this.length} rows, counted from 0, and no row ${show(row)}.`,
    );
  }
}
