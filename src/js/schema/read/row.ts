import { CoppiceError, show } from "../../core/errors.js";
import { isDate } from "../../core/realm.js";
import type { Cell, Row } from "../../core/types.js";
import { LINK, type Linked, type Origin, originOf } from "../../frame/column.js";
import { featureCount, type Schema, unseenIsMissing } from "../schema.js";
import { readerOf } from "./column.js";
import { wordReaderOf } from "./encode.js";
import { checkAbsent, importedKey, mayLack } from "./names.js";

export interface RowReader {
  /** The row's features, in an array that the next call overwrites. */
  encode(row: Row, allowAbsent?: boolean): Float64Array;
  /** The text of each text column, at the column's index, of the row that was encoded last. */
  texts: string[];
  /** The row's cells, a column each. */
  cells(row: Row): Cell[];
}

/** How many rows are read by name after one whose keys were not in the columns' order. */
const RETRY_ORDER_AFTER = 64;

type Keyed = Record<string | number, Cell>;

/** Names such as `constructor` are found on every object, so they count only as own keys. */
const cellOf = (row: Keyed, name: string): Cell =>
  name in Object.prototype && !Object.hasOwn(row, name) ? undefined : row[name];

export function createRowReader(schema: Schema, features: number): RowReader {
  const { columns, width } = schema;
  const out = new Float64Array(features);
  const names = columns.map(({ name }) => name);
  const inherits = Object.getOwnPropertyNames(Object.prototype).some((name) => names.includes(name));
  const hasLengthColumn = names.includes("length");
  const firsts = new Uint32Array(columns.length + 1);
  const keepsNumbers = columns.map((column, index) => {
    firsts[index + 1] = firsts[index] + featureCount(column);
    return column.type === "number" && !column.spelling?.missing;
  });
  const coders = columns.map((column) => column.categories && readerOf(column, schema).read);
  const missingCodes = Int32Array.from(columns, ({ categories }) =>
    categories && unseenIsMissing(schema) ? categories.length : -1,
  );
  const texts: string[] = [];
  let rowsUntilRetry = 0;

  function isPositional(row: Row): boolean {
    if (typeof row !== "object" || row === null) {
      throw new CoppiceError("INVALID_DATA", `A row must be an object or an array, not ${show(row)}.`);
    }
    if (typeof row.length !== "number") return false;
    return Array.isArray(row) || ArrayBuffer.isView(row) || (!hasLengthColumn && 0 in row);
  }

  function checkLength(row: ArrayLike<Cell>, allowAbsent?: boolean): void {
    const isTable = typeof row[0] === "object" && row[0] !== null && !isDate(row[0]);
    if (
      !isTable &&
      (row.length === names.length || row.length === width || (allowAbsent && row.length < names.length))
    )
      return;
    const message = isTable
      ? "This takes one row. For an array of rows, use predictBatch."
      : `The row has ${row.length} values, but the model takes ${names.length}.`;
    throw new CoppiceError("INVALID_DATA", message);
  }

  /** A row as wide as the training table has a column where that had it, which its name says. */
  const placeOf = (row: Row, index: number): number =>
    row.length === width ? Number(names[index].slice(1)) : index;

  const keyOf = (row: Keyed, name: string): string =>
    (schema.imported && !Object.hasOwn(row, name) && importedKey(Object.keys(row), name, schema)) || name;

  function writeAny(index: number, cell: Cell, origin?: Origin): void {
    const [column, at] = [columns[index], firsts[index]];
    const reader = readerOf(column, schema);
    if (column.type === "text") {
      out.fill(0, at, firsts[index + 1]);
      texts[index] = reader.text(cell, origin);
      for (const word of wordReaderOf(column)(texts[index])) out[at + word]++;
      return;
    }
    reader.write(cell, origin, out, at);
    if (column.categories && out[at] === missingCodes[index]) out[at] = Number.NaN;
  }

  /** Numbers, missing numbers and levels are most cells, and take a shorter way. */
  function write(index: number, cell: Cell): void {
    if (keepsNumbers[index] && (typeof cell === "number" || cell === null)) {
      out[firsts[index]] = cell ?? Number.NaN;
      return;
    }
    const code = coders[index]?.(cell);
    if (code === undefined || code === missingCodes[index]) writeAny(index, cell);
    else out[firsts[index]] = code;
  }

  /**
   * Going through a row's keys is several times as fast as looking each up. Returns how many columns that
   * found.
   */
  function writeInOrder(row: Keyed): number {
    let next = 0;
    for (const key in row) {
      if (key !== names[next]) continue;
      // A key is an interned string, so keeping it lets later rows compare names by address.
      names[next] = key;
      write(next, row[key]);
      if (++next === names.length) return next;
    }
    rowsUntilRetry = RETRY_ORDER_AFTER;
    return next;
  }

  return {
    texts,
    encode(row, allowAbsent) {
      const keyed = row as Keyed;
      if (isPositional(row)) {
        checkLength(row as ArrayLike<Cell>, allowAbsent);
        for (let i = 0; i < names.length; i++) write(i, keyed[placeOf(row, i)]);
        return out;
      }
      if (rowsUntilRetry > 0) rowsUntilRetry--;
      const linked = (row as Linked)[LINK] !== undefined;
      for (let i = linked || rowsUntilRetry > 0 ? 0 : writeInOrder(keyed); i < names.length; i++) {
        let key = names[i];
        let cell = inherits ? cellOf(keyed, key) : keyed[key];
        if (cell === undefined) {
          key = keyOf(keyed, key);
          cell = cellOf(keyed, key);
          if (!(allowAbsent || mayLack(columns[i], schema) || Object.hasOwn(row, key)))
            checkAbsent(row, columns[i], schema);
        }
        if (linked) writeAny(i, cell, originOf(row, key));
        else write(i, cell);
      }
      return out;
    },
    cells(row) {
      const [positional, keyed] = [isPositional(row), row as Keyed];
      return names.map((name, i) =>
        positional ? keyed[placeOf(row, i)] : cellOf(keyed, keyOf(keyed, name)),
      );
    },
  };
}
