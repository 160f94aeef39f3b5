// The steps from a table's cells to the features of the trees.

import { readerOf } from "../../../schema/read/column.js";
import { featureCount, type Schema, type SchemaColumn } from "../../../schema/schema.js";
import type { Dialect } from "../dialects/dialect.js";
import { passOn, quoteName, SOURCE, type Step } from "../syntax.js";
import type { CellSteps } from "./cell.js";
import { dateSteps, timeSteps } from "./dates.js";
import { levelSteps } from "./levels.js";
import { numberSteps } from "./numbers.js";

const stepsFor = ({ type, categories }: SchemaColumn): CellSteps =>
  categories ? levelSteps : type === "date" ? dateSteps : type === "time" ? timeSteps : numberSteps;

/** The last step has each of the `used` features. Columns without one are not read. */
export function featureSteps(schema: Schema, used: ReadonlySet<number>, dialect: Dialect): Step[] {
  const byColumn: Step[][] = [];
  let next = 0;
  for (const column of schema.columns) {
    const [first, width] = [next, featureCount(column)];
    next += width;
    if (!Array.from({ length: width }).some((_, part) => used.has(first + part))) continue;
    const [cell, { read }] = [`${SOURCE}.${quoteName(column.name)}`, readerOf(column, schema)];
    byColumn.push(stepsFor(column)({ dialect, column, rules: schema, read, cell, first }));
  }
  const length = byColumn.reduce((most, steps) => Math.max(most, steps.length), 0);
  return Array.from({ length }, (_, index) =>
    Object.fromEntries(
      byColumn.flatMap((steps) =>
        Object.entries(steps[index] ?? passOn(Object.keys(steps[steps.length - 1]))),
      ),
    ),
  );
}
