// How a frame reads the cells of a number, date or time column.

import type { Pacer } from "../../core/pacing.js";
import type { Cell } from "../../core/types.js";
import { rowAt, type Span } from "../../frame/span.js";
import { COMMA, DIVISORS, mayBeGrouped, plainValue } from "../../frame/stored/plain.js";
import { EMPTY, type RawColumn, TEXT } from "../../frame/stored/raw-column.js";
import { asNumber, type CellReader } from "../read/cells.js";
import { cellReader } from "../read/column.js";
import type { Typing } from "../typing/typing.js";

/** The number, the time in milliseconds or the time of day in seconds of a row; NaN if it has none. */
export interface Values {
  at(row: number): number;
  of(span: Span): Float64Array;
}

export async function readValues(raw: RawColumn, { type, spelling }: Typing, pacer: Pacer): Promise<Values> {
  const { values, shapes, texts } = raw;
  // A column of plain numbers needs no reader, which matters in a very wide file.
  let reader: CellReader | undefined;
  const read = (cell: string | number): number | undefined => {
    reader ??= cellReader({ type }, spelling, {});
    return reader(cell);
  };
  const ofText = new Float64Array(texts.length);
  await pacer.forEach(texts.length, (i) => {
    ofText[i] = read(texts.at(i)) ?? Number.NaN;
  });
  // Most numbers are their digits over a power of ten. One with three decimals after the other mark may have thousands.
  const thousands = 3 + (spelling.decimal === "," ? 0 : COMMA);
  const markers = spelling.missing?.map(asNumber);
  const at = (row: number): number => {
    const shape = shapes[row];
    if (shape === TEXT) return ofText[values[row]];
    if (shape === EMPTY) return Number.NaN;
    if (type !== "number") return read(raw.written(row)) ?? Number.NaN;
    const value =
      shape === thousands && mayBeGrouped(values[row], shape) ? values[row] : plainValue(values[row], shape);
    return markers?.includes(value) ? Number.NaN : value;
  };
  const simpleBelow = type === "number" && !markers ? EMPTY : 0;
  const of = (span: Span): Float64Array => {
    const { shapes, values: numbers } = raw.select(span);
    for (let i = 0; i < shapes.length; i++) {
      const shape = shapes[i];
      if (shape >= simpleBelow || shape === thousands) numbers[i] = at(rowAt(span, i));
      else if (shape > 0) numbers[i] /= DIVISORS[shape];
    }
    return numbers;
  };
  return { at, of };
}

/** A date as a `Date`, and a time of day as text such as `17:05`. */
export function valueCell(type: "date" | "time", value: number): Cell {
  if (Number.isNaN(value)) return null;
  if (type === "date") return new Date(value);
  const clock = new Date(Math.round(value * 1000)).toJSON()?.slice(-13, -1);
  return clock?.replace(/(?::00)?\.000$/, "") ?? null;
}
