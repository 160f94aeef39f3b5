import { isDate } from "../../core/realm.js";
import type { Cell } from "../../core/types.js";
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
