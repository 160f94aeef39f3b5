// What `check` compares a later table with.

import type { SchemaColumn } from "../schema.js";

/** A wider table's ranges would take more of the file than its trees. */
export const MOST_PROFILED_COLUMNS = 1000;

/** The least and greatest finite value of each column, and how many are missing. */
export class Profile {
  readonly missing: Float64Array;
  readonly #least: Float64Array;
  readonly #greatest: Float64Array;
  readonly #keepsRanges: boolean;

  constructor(columns: number) {
    this.#keepsRanges = columns <= MOST_PROFILED_COLUMNS;
    this.missing = new Float64Array(columns);
    this.#least = new Float64Array(this.#keepsRanges ? columns : 0).fill(Number.POSITIVE_INFINITY);
    this.#greatest = this.#least.map((least) => -least);
  }

  /** Adds `values[from]` and every `step`th value after it, up to `to`. */
  add(
    column: number,
    values: Float32Array | Float64Array,
    from: number,
    step: number,
    to = values.length,
  ): void {
    let [least, greatest, missing] = [this.#least[column], this.#greatest[column], 0];
    for (let at = from; at < to; at += step) {
      const value = values[at];
      if (value >= least && value <= greatest) continue;
      if (Number.isNaN(value)) missing++;
      if (!Number.isFinite(value)) continue;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    this.missing[column] += missing;
    if (!this.#keepsRanges) return;
    this.#least[column] = least;
    this.#greatest[column] = greatest;
  }

  /** Records in `column` what training has seen of it, together with what the column says already. */
  describe(index: number, rows: number, column: SchemaColumn): void {
    if (this.missing[index] > 0) column.optional = true;
    if (!this.#keepsRanges) return;
    if (this.missing[index] > 0) column.missingShare = Number((this.missing[index] / rows).toPrecision(3));
    const [least, greatest] = [this.#least[index], this.#greatest[index]];
    const [low, high] = column.range ?? [least, greatest];
    // Adding 0 turns -0 into 0.
    if (least <= greatest) column.range = [Math.min(low, least) + 0, Math.max(high, greatest) + 0];
  }
}
