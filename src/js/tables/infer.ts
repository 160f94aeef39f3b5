// What type a column is, from its first values.

import { CoppiceError, show } from "../errors.js";
import type { Cell, ColumnType } from "../types.js";
import { asNumber, asTime, isMissing, readLevel } from "./cells.js";
import { textOrCategory } from "./text-or-category.js";

export type CellKind = "number" | "date" | "label";

/** A value and the row that it is in. */
export interface Found {
  cell: Cell;
  row: number;
}

/** More different numbers than this are measurements; fewer may be levels, such as 1, 2 and "3+". */
export const FEW_NUMBERS = 20;
/** "NA", "?" and the like. */
const FEW_MARKERS = 5;
const STRAY_SHARE = 0.05;
/** Postcodes and account numbers: a leading zero, or more digits than a float64 holds. */
const DIGIT_CODE = /^\s*(?:0\d+|\d{17,})\s*$/;

export const isBlank = (cell: Cell): boolean =>
  typeof cell === "string" ? cell.trim() === "" : isMissing(cell);

export function kindOf(cell: Cell): CellKind {
  if (typeof cell === "number" || typeof cell === "bigint") return "number";
  if (typeof cell === "string" && asNumber(cell) !== undefined) return "number";
  return (typeof cell === "string" || cell instanceof Date) && asTime(cell) !== undefined ? "date" : "label";
}

/** How many cells, and how many different ones. */
export interface Share {
  cells: number;
  distinct: number;
}

/** Whether the `odd` cells are slips or markers among numbers or dates, and not levels of a category. */
export function areStray(fitting: Share, odd: Share): boolean {
  if (fitting.distinct > FEW_NUMBERS && odd.distinct <= FEW_MARKERS) return true;
  return fitting.cells > 2 * odd.cells && odd.cells <= Math.max(1, STRAY_SHARE * (fitting.cells + odd.cells));
}

export function refuseStray(column: string, kind: string, { cell, row }: Found, remedy: string): never {
  const message = `Column ${show(column)} holds ${kind}s, but row ${row} has ${show(cell)}. Correct it, make it null if it is missing, or ${remedy}.`;
  throw new CoppiceError("INVALID_DATA", message, { column, row });
}

export const typesRemedy = (column: string): string => `set types: { ${show(column)}: "category" }`;

/** The first values of a column that are not missing. */
export class Sample {
  readonly cells: Cell[] = [];
  /** Cells that are numbers already, and not text. */
  numbers = 0;
  readonly #column: string;
  readonly #counts = { number: 0, date: 0, label: 0 };
  readonly #firstOther: { number?: Found; date?: Found } = {};
  #digitCodes = false;

  constructor(column: string) {
    this.#column = column;
  }

  add(cell: Cell, row: number): void {
    const kind = kindOf(cell);
    if (kind === "label") readLevel(cell, this.#column, row);
    if (kind !== "number") this.#firstOther.number ??= { cell, row };
    else if (typeof cell !== "string") this.numbers++;
    else this.#digitCodes ||= DIGIT_CODE.test(cell);
    if (kind !== "date") this.#firstOther.date ??= { cell, row };
    this.#counts[kind]++;
    this.cells.push(cell);
  }

  /** Whether most cells are numbers or dates, though the column is not. */
  get mixed(): Found | undefined {
    const kind = this.#commonerKind();
    return this.#counts[kind] * 2 > this.cells.length && !this.#digitCodes
      ? this.#firstOther[kind]
      : undefined;
  }

  #commonerKind(): "number" | "date" {
    return this.#counts.date > this.#counts.number ? "date" : "number";
  }

  decide(): ColumnType {
    const kind = this.#commonerKind();
    const other = this.#firstOther[kind];
    if (this.#digitCodes && kind === "number" && this.#counts.number * 2 > this.cells.length)
      return "category";
    if (!other) return kind;
    const distinct = new Map(this.cells.map((cell) => [readLevel(cell, this.#column), cell]));
    if (this.#counts[kind] > 0) {
      const fitting = {
        cells: this.#counts[kind],
        distinct: [...distinct.values()].filter((cell) => kindOf(cell) === kind).length,
      };
      const odd = { cells: this.cells.length - fitting.cells, distinct: distinct.size - fitting.distinct };
      if (areStray(fitting, odd)) refuseStray(this.#column, kind, other, typesRemedy(this.#column));
    }
    return textOrCategory(distinct.keys(), distinct.size, this.cells.length);
  }
}

const ID_NAMES = [
  /^(?:|#|index|idx|row(?:[ _.]?(?:id|no|num|number|names?))?|unnamed: 0|__index_level_0__)$/i,
  /(?:^|[ _.-])id$/i,
  /[a-z]I[dD]$/,
];

/** Numbers that never repeat may be times or amounts, so only a name can mark them as ids. */
export const isNamedLikeId = (name: string): boolean => ID_NAMES.some((pattern) => pattern.test(name));
