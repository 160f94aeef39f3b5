// Compares a table's features with what training saw.

import type { Block } from "../../core/block.js";
import { show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";
import { rowNumber, type Span } from "../../frame/span.js";
import { featureCount, type Schema, type SchemaColumn } from "../schema.js";

const FINDINGS = [
  ["UNSEEN_LEVELS", "a level that the model does not know"],
  ["MORE_MISSING", "no value, far more than in training"],
  ["OUT_OF_RANGE", "a value outside the range of training"],
];
const [UNSEEN, MISSING, OUTSIDE] = [0, 1, 2];
/** Missing values are far more if their share is higher by this much, and by three standard errors. */
const MORE_MISSING = 0.1;

/** Counts, by column, the cells of the blocks that it is shown. */
export class TableCheck {
  #rows = 0;
  /** The column whose first feature this is. */
  readonly #columnAt: SchemaColumn[] = [];
  readonly #found = new Map<SchemaColumn, { count: number; row: number }[]>();

  constructor(private readonly schema: Schema) {
    let first = 0;
    for (const column of schema.columns) {
      if (column.type !== "text") this.#columnAt[first] = column;
      first += featureCount(column);
    }
  }

  add({ matrices, entries }: Block, span: Span): void {
    this.#rows += span.count;
    for (let i = 0; i < span.count; i++) {
      const row = rowNumber(span, i);
      for (const { features, values } of matrices) {
        for (let j = 0; j < features.length; j++)
          this.#see(features[j], values[i * features.length + j], row);
      }
      if (!entries) continue;
      for (let at = entries.starts[i]; at < entries.starts[i + 1]; at++) {
        this.#see(entries.features[at], entries.values[at], row);
      }
    }
  }

  #see(feature: number, value: number, row: number): void {
    const column = this.#columnAt[feature];
    if (!column) return;
    const { categories, range } = column;
    let finding = MISSING;
    if (categories && value >= categories.length) finding = UNSEEN;
    else if (range && (value < range[0] || value > range[1])) finding = OUTSIDE;
    else if (!Number.isNaN(value)) return;
    const found = this.#found.get(column) ?? [];
    this.#found.set(column, found);
    found[finding] ??= { count: 0, row };
    found[finding].count++;
  }

  warnings(): Warning[] {
    const rows = this.#rows;
    const warnings: Warning[] = [];
    for (const column of this.schema.columns) {
      const { name, optional, missingShare: usual = optional || this.schema.imported ? 1 : 0 } = column;
      this.#found.get(column)?.forEach(({ count, row }, finding) => {
        const noise = 3 * Math.sqrt((usual * (1 - usual)) / rows);
        if (finding === MISSING && count / rows - usual <= Math.max(MORE_MISSING, noise)) return;
        const [code, what] = FINDINGS[finding];
        const message = `In column ${show(name)}, ${count} of ${rows} rows ${count === 1 ? "has" : "have"} ${what}. The first is row ${row}.`;
        warnings.push({ code, message, column: name, row });
      });
    }
    return warnings;
  }
}
