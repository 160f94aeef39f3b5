// What the readers of numbers, dates and levels share.

import { CoppiceError, show } from "../../core/errors.js";
import { isDate } from "../../core/realm.js";
import type { Spelling } from "../../core/spelling.js";
import { tidy } from "../../frame/tidy.js";

/** A date's reader leaves here how many milliseconds the cell's clock is ahead of UTC. */
export interface Clock {
  offset: number;
}

/** Gives a number, a time or a level's code. It gives NaN for a missing cell, and `undefined` for a wrong one. */
export type CellReader = (cell: unknown, clock?: Clock) => number | undefined;

const DECIMAL = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|Infinity)$/;
/** Spellings of "no value" that cannot be anything else among numbers or dates. */
const NO_NUMBER =
  /^(?:n\.?[/ ]?a\.?|<na>|-?nan|nat|null|nil|none|missing|unknown|undefined|\\n|k\.a\.|[?.\-–—]{1,3}|\p{Sc} ?-|- ?\p{Sc}|#[\p{L}/0]+[!?]?)$/iu;
/** The list for categories is shorter, since `None`, `-` and `unknown` are often real answers there. */
export const NO_LEVEL =
  "NA N/A N/a n/A n/a <NA> NaN NULL null \\N ? #N/A #NV #DIV/0! #VALUE! #REF! #NUM! #NAME?".split(" ");

export const meansNoNumber = (text: string): boolean => NO_NUMBER.test(text);

/** Whether tidy text stands for no level or no text. */
export const meansNoLevel = (text: string, { missing }: Spelling = {}): boolean =>
  text === "" || (missing ?? NO_LEVEL).includes(text);

/** `null`, `undefined`, `NaN`, `""` and an invalid `Date`. */
export function isMissing(cell: unknown): boolean {
  if (isDate(cell)) return Number.isNaN(cell.getTime());
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

export const isBlank = (cell: unknown): boolean =>
  typeof cell === "string" ? cell.trim() === "" : isMissing(cell);

/** Numbers, bigints, booleans (0 and 1) and decimal text as JavaScript writes it. */
export function asNumber(cell: unknown): number | undefined {
  if (typeof cell === "number") return cell;
  if (typeof cell === "string") {
    const text = cell.trim();
    if (text === "") return Number.NaN;
    return DECIMAL.test(text) ? Number(text) : undefined;
  }
  if (typeof cell === "bigint" || typeof cell === "boolean") return Number(cell);
  return isMissing(cell) ? Number.NaN : undefined;
}

/** The string form by which categories and labels match: `""` if missing, `undefined` if it is no cell. */
export function asLevel(cell: unknown): string | undefined {
  if (typeof cell === "string") return cell;
  if (isMissing(cell)) return "";
  if (isDate(cell)) return cell.toISOString();
  return typeof cell === "object" || typeof cell === "function" ? undefined : String(cell);
}

/** A reader of numbers or times, from one for typed cells and one for tidy text. It knows what is missing. */
export function textReader(
  { missing, words, strays }: Spelling,
  readTyped: CellReader,
  readText: (text: string, clock?: Clock) => number | undefined,
): CellReader {
  return (cell, clock) => {
    const typed = typeof cell === "string" ? undefined : readTyped(cell);
    const level = typed === undefined ? asLevel(cell) : undefined;
    if (level === undefined) return typed;
    const text = tidy(level);
    if (text === "" || missing?.includes(text)) return Number.NaN;
    const value = typeof cell === "string" ? readText(text, clock) : undefined;
    return value ?? (meansNoNumber(text) || (/\d/.test(text) ? strays : words) ? Number.NaN : undefined);
  };
}

export function refuseCell(cell: unknown, expected: string, column: string, row?: number): never {
  const place = `Column ${show(column)}${row === undefined ? "" : `, row ${row}`}`;
  throw new CoppiceError("INVALID_DATA", `${place}: ${show(cell)} is not ${expected}.`, { column, row });
}

export const readNumber = (cell: unknown, column: string, row?: number): number =>
  asNumber(cell) ?? refuseCell(cell, "a number", column, row);

export const A_LEVEL = "text, a number or a boolean";

/** Reads a cell of a category or text column. */
export const readLevel = (cell: unknown, column: string, row?: number): string =>
  asLevel(cell) ?? refuseCell(cell, A_LEVEL, column, row);
