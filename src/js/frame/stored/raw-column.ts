import { isDate } from "../../core/realm.js";
import type { Cell } from "../../core/types.js";
import type { Span } from "../span.js";
import { NATIVE, type Plain, parsePlain, plainText } from "./plain.js";
import { type HeapBudget, TextPool } from "./text-pool.js";

// The shapes of cells that are not plain numbers.
export const EMPTY = 34;
/** The value is an index into `texts`. */
export const TEXT = 35;

const plain: Plain = { digits: 0, shape: 0 };

/** A typed cell as text that has one reading. A `Date` at midnight in UTC is a calendar day. */
function textOf(cell: Exclude<Cell, number | string>): string {
  if (!isDate(cell)) return String(cell ?? "");
  return Number.isNaN(cell.getTime()) ? "" : cell.toISOString().replace("T00:00:00.000Z", "");
}

/** A column's cells as they were written: a shape and a value each, in three to nine bytes. */
export class RawColumn {
  /** The narrowest of these arrays that holds every value so far. */
  values: Int16Array | Int32Array | Float64Array = new Int16Array(0);
  shapes = new Uint8Array(0);
  readonly texts: TextPool;
  hasNumbers = false;

  constructor(
    readonly name: string,
    budget: HeapBudget,
  ) {
    this.texts = new TextPool(budget);
  }

  /** Stores cell `column` of each of `rows`, from row `start` on. Cells may be text, or have a type. */
  append(rows: readonly ArrayLike<Cell>[], column: number, start: number): void {
    if (start + rows.length > this.shapes.length) this.#grow(Math.max(start + rows.length, 2 * start));
    for (let i = 0; i < rows.length; i++) {
      const cell = rows[i][column];
      if (typeof cell === "number") {
        if (Number.isNaN(cell)) this.shapes[start + i] = EMPTY;
        else this.#store(start + i, cell + 0, NATIVE);
        continue;
      }
      const text = typeof cell === "string" ? cell : textOf(cell);
      if (text === "") this.shapes[start + i] = EMPTY;
      else if (parsePlain(text, plain)) this.#store(start + i, plain.digits, plain.shape);
      else this.#store(start + i, this.texts.add(text), TEXT);
    }
  }

  text(row: number): string {
    const shape = this.shapes[row];
    if (shape === TEXT) return this.texts.at(this.values[row]);
    return shape === EMPTY ? "" : plainText(this.values[row], shape);
  }

  /** As `text`, but a cell that came as a number stays one. */
  written(row: number): string | number {
    return this.shapes[row] === NATIVE ? this.values[row] : this.text(row);
  }

  /** The `shapes` and `values` of some rows. The values are a copy of one type, over which loops are fastest. */
  select({ start, count, picks }: Span): { shapes: Uint8Array; values: Float64Array } {
    const { shapes, values } = this;
    const end = start + count;
    if (!picks)
      return { shapes: shapes.subarray(start, end), values: new Float64Array(values.subarray(start, end)) };
    const picked = { shapes: new Uint8Array(count), values: new Float64Array(count) };
    for (let i = 0; i < count; i++) {
      picked.shapes[i] = shapes[picks[i]];
      picked.values[i] = values[picks[i]];
    }
    return picked;
  }

  /** Gives `read(index)` for each index of `span`, with one call for each of the distinct texts. */
  map(span: Span, read: (index: number) => number): Float64Array {
    const { shapes, values } = this.select(span);
    // For each text, the index after that of its first cell.
    const firsts = new Uint32Array(this.texts.distinct.length);
    for (let i = 0; i < values.length; i++) {
      const text = values[i];
      const isDistinct = shapes[i] === TEXT && text < firsts.length;
      if (isDistinct && firsts[text] > 0) values[i] = values[firsts[text] - 1];
      else {
        if (isDistinct) firsts[text] = i + 1;
        values[i] = read(i);
      }
    }
    return values;
  }

  #store(row: number, value: number, shape: number): void {
    this.shapes[row] = shape;
    if (shape !== TEXT) this.hasNumbers = true;
    this.values[row] = value;
    if (this.values[row] === value) return;
    this.values = (value | 0) === value ? new Int32Array(this.values) : new Float64Array(this.values);
    this.values[row] = value;
  }

  #grow(capacity: number): void {
    const { values, shapes } = this;
    this.values = new (values.constructor as Float64ArrayConstructor)(capacity);
    this.values.set(values);
    this.shapes = new Uint8Array(capacity);
    this.shapes.set(shapes);
  }
}
