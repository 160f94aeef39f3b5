// How a frame reads the cells of a number, date or time column.

import type { Pacer } from "../../core/pacing.js";
import type { Cell } from "../../core/types.js";
import { COMMA, mayBeGrouped, PRINTED, plainValue } from "../../frame/plain.js";
import { EMPTY, type RawColumn, TEXT } from "../../frame/raw-column.js";
import type { Typing } from "../infer/typing.js";
import { asNumber } from "../read/cells.js";
import { cellReader } from "../read/column.js";

/** Gives the number, the time in milliseconds or the time of day in seconds of each row; NaN if it has none. */
export async function readValues(
  raw: RawColumn,
  { type, spelling }: Typing,
  pacer: Pacer,
): Promise<(row: number) => number> {
  const { values, shapes, texts } = raw;
  const read = cellReader({ type }, spelling, {});
  const ofText = new Float64Array(texts.length);
  await pacer.forEach(texts.length, (i) => {
    ofText[i] = read(texts.at(i)) ?? Number.NaN;
  });
  const commas = spelling.decimal === ",";
  const markers = spelling.missing?.map(asNumber);
  return (row) => {
    const shape = shapes[row];
    if (shape === TEXT) return ofText[values[row]];
    if (shape === EMPTY) return Number.NaN;
    if (type !== "number") return read(raw.written(row)) ?? Number.NaN;
    const isGrouped = shape < PRINTED && shape >= COMMA !== commas && mayBeGrouped(values[row], shape);
    const value = isGrouped ? values[row] : plainValue(values[row], shape);
    return markers?.includes(value) ? Number.NaN : value;
  };
}

/** A date as a `Date`, and a time of day as text such as `17:05`. */
export function valueCell(type: "date" | "time", value: number): Cell {
  if (Number.isNaN(value)) return null;
  if (type === "date") return new Date(value);
  const clock = new Date(Math.round(value * 1000)).toJSON()?.slice(-13, -1);
  return clock?.replace(/(?::00)?\.000$/, "") ?? null;
}
