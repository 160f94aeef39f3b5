// One chunk's cells may show that a column has the day first, or a decimal comma, while the next one's fit both
// ways. This keeps each column to one reading throughout the file.

import { CoppiceError, show } from "../../core/errors.js";
import type { Spelling } from "../../core/spelling.js";
import type { Frame } from "../../core/types.js";
import type { Schema, SchemaColumn } from "../../schema/schema.js";
import { Evidence } from "../../schema/typing/evidence.js";
import { flagOf } from "../flags/names.js";
import { columnsIn, frameColumns, namesOf } from "../model-columns.js";

const CONVENTIONS = {
  number: { option: "decimal", votes: "marks", mayMatter: /[.,]/ },
  date: { option: "dateOrder", votes: "orders", mayMatter: /^\s*\d\d?\D/ },
} as const;

type Convention = (typeof CONVENTIONS)[keyof typeof CONVENTIONS];

function hasAmbiguousCell(cells: string[], { votes, mayMatter }: Convention): boolean {
  const evidence = new Evidence();
  for (const cell of new Set(cells.filter((text) => mayMatter.test(text)))) evidence.add(cell, 1, 0);
  return evidence[votes].ambiguous.cells > 0;
}

export class Conventions {
  /** What the chunks so far have shown or relied on. */
  readonly #settled = new Map<SchemaColumn, Spelling>();

  constructor(private readonly model: Schema) {}

  /** The schema by which to read the next chunk. */
  get schema(): Schema {
    const columns = this.model.columns.map((column) => ({
      ...column,
      spelling: { ...column.spelling, ...this.#settled.get(column) },
    }));
    return { ...this.model, columns };
  }

  /** Holds a new chunk's frame to the earlier ones, and learns from it. `cellsOf` gives a column as written. */
  apply(frame: Frame, cellsOf: (name: string) => string[]): void {
    for (const [name, column] of columnsIn(this.model, namesOf(frame))) {
      const read = frameColumns(frame).get(name);
      if (read?.type !== "number" && read?.type !== "date") continue;
      const convention = CONVENTIONS[read.type];
      const { option } = convention;
      const settled = this.#settled.get(column) ?? {};
      const [before, proven] = [settled[option], read.certain[option]];
      if (before && proven && before !== proven) {
        const lines = `lines ${frame.line(0)} to ${frame.line(frame.length - 1)}`;
        const message = `Column ${show(name)} was read with ${flagOf(option)} ${show(before)}, but ${lines} fit only ${show(proven)}. Run again with the right one.`;
        throw new CoppiceError("INVALID_DATA", message, { column: name, option });
      }
      // A point is not recorded where it is assumed.
      const choice =
        before ?? proven ?? (hasAmbiguousCell(cellsOf(name), convention) && (read.spelling[option] ?? "."));
      const { firstYear } = read.spelling;
      this.#settled.set(column, {
        ...settled,
        ...(choice && { [option]: choice }),
        ...(firstYear && { firstYear }),
      });
      // Only what is certain comes before the model's own record.
      if (before) Object.assign(read.certain, { [option]: before });
    }
  }
}
