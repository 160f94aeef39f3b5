import type { ColumnType, Shape } from "coppice";
import type { Frame } from "coppice/files";
import { cellText } from "../../format.js";
import { CALENDAR } from "./calendar.js";

/** A column with up to so many values, or a shape with as many steps, gets a bar for each. */
export const FEW_LEVELS = 12;

export type Level = [label: string, effect: number];

function fewValues(frame: Frame, name: string): number[] | undefined {
  const values = new Set<number>();
  for (const value of frame.column(name) as Float64Array) {
    if (!Number.isNaN(value) && values.add(value).size > FEW_LEVELS) return undefined;
  }
  return [...values].sort((a, b) => a - b);
}

/** A shape as a list, unless it is better drawn as a curve. */
export function levelsOf(shape: Shape, type: ColumnType, frame?: Frame): Level[] | undefined {
  const { feature, part, categories, edges = [], effects } = shape;
  const effectAt = (value: number): number => effects[edges.findLastIndex((edge) => edge < value) + 1];
  if (categories) return categories.map((level, at) => [String(level), effects[at]]);
  if (edges.length === 0) return [["Any value", effects[0]]];
  if (part && part !== "time") {
    const { first, last, name, ticks } = CALENDAR[part];
    return ticks
      ? undefined
      : Array.from({ length: last - first + 1 }, (_, at) => [name(first + at), effectAt(first + at)]);
  }
  if (type !== "number") return undefined;
  if (frame) return fewValues(frame, feature)?.map((value) => [cellText(value), effectAt(value)]);
  if (edges.length >= FEW_LEVELS) return undefined;
  return effects.map((effect, at) => [
    at < edges.length ? `up to ${cellText(edges[at])}` : `above ${cellText(edges[at - 1])}`,
    effect,
  ]);
}
