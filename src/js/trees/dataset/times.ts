// Reads the column of the option `time`.

import { CoppiceError, refuseOption, show } from "../../core/errors.js";
import { Growing } from "../../frame/growing.js";
import { rowNumber, type Span } from "../../frame/span.js";
import type { TableView } from "../../frame/view.js";
import { readerOf } from "../../schema/read/column.js";
import { NO_CELLS } from "../../schema/read/encode.js";
import { roleName } from "../../schema/roles.js";
import { featureCount, type Rules, type SchemaColumn } from "../../schema/schema.js";
import type { DataOptions } from "../options/data.js";

export class TimeReader {
  readonly #column: SchemaColumn;
  readonly #rules: Rules;
  readonly #times = new Growing(Float64Array);

  /** `surveyed` is absent if the column had no values. */
  constructor(name: string, surveyed: SchemaColumn | undefined, rules: Rules) {
    const column =
      surveyed && surveyed.categories?.length !== 0 ? surveyed : ({ name, type: "number" } as const);
    const { type } = column;
    if (type !== "date" && type !== "number") {
      const problem = `${show(name)} has the type ${show(type)}`;
      refuseOption("time", `The option "time" needs a column of dates or numbers, but ${problem}.`, name);
    }
    this.#column = column;
    this.#rules = rules;
  }

  add(view: TableView, span: Span): void {
    const { name: column } = this.#column;
    const values = readerOf(this.#column, this.#rules).values(view.column(column) ?? NO_CELLS, span);
    const [times, width] = [this.#times.extend(span.count), featureCount(this.#column)];
    for (let i = 0; i < span.count; i++) {
      times[i] = values[i * width];
      if (Number.isFinite(times[i])) continue;
      const row = rowNumber(span, i);
      const problem = Number.isNaN(times[i]) ? "missing" : times[i];
      const message = `The time in row ${row} is ${problem}. Every row needs one in column ${show(column)}, since the option "time" names it.`;
      throw new CoppiceError("INVALID_DATA", message, { column, row });
    }
  }

  take(): Float64Array {
    return this.#times.take();
  }
}

/** Refuses groups and times that leave no way to split the rows. */
export function checkSplittable(options: DataOptions, units?: Uint32Array, times?: Float64Array): void {
  const refuse = (message: string, column?: string): never => {
    throw new CoppiceError("INVALID_DATA", message, { column });
  };
  const group = roleName(options, "group");
  if (units?.every((unit) => unit === 0)) {
    refuse(`Column ${show(group)} has only one group, and holding rows out needs at least two.`, group);
  }
  if (!times) return;
  const first = times.reduce((least, time) => Math.min(least, time));
  if (times.every((time) => time === first)) {
    refuse(
      `Every row has the same time in column ${show(options.time)}, so none is later than another.`,
      options.time,
    );
  }
  const earliest = new Set(units?.filter((_, row) => times[row] === first));
  if (units?.every((unit) => earliest.has(unit))) {
    refuse(
      `Every group of column ${show(group)} begins at the first time, so none can be held out as a later one. Leave out "group" to forecast each of them as a series.`,
      group,
    );
  }
}
