// The two ends of the engine's search for rows that repeat: the ids that it is told of, and what it has found.

import { show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";
import { locateFeatures } from "../../model/trees/features.js";
import type { Repeats } from "../../runtime/operations/dataset.js";
import { isNamedLikeId } from "../../schema/infer/ids.js";
import type { Schema } from "../../schema/schema.js";

export function idFeatures({ columns }: Schema): Uint32Array {
  const isId = columns.map(
    ({ name, type }) => (type === "number" || type === "category") && isNamedLikeId(name),
  );
  const { columnOf } = locateFeatures(columns);
  return Uint32Array.from(columnOf.keys()).filter((feature) => isId[columnOf[feature]]);
}

export function repeatWarnings({ columns, task }: Schema, rows: number, found: Repeats): Warning[] {
  const { columnOf } = locateFeatures(columns);
  const nameOf = (feature: number): string => columns[columnOf[feature]].name;
  const warnings: Warning[] = found.repeatingIds.map(nameOf).map((column) => ({
    code: "REPEATED_ID",
    message: `The ids in column ${show(column)} repeat, so held-out scores are for ids that training has seen. If the model is for new ones, set group: ${show(column)} and task: ${show(task)}.`,
    column,
  }));
  if (found.units === 0) return warnings;
  const shared = [...new Set(found.features.map(nameOf))];
  const listed = `${shared.slice(0, 6).map(show).join(", ")}${shared.length > 6 ? ", …" : ""}`;
  const message =
    shared.length === 0
      ? `${rows - found.units} of the ${rows} rows repeat another. Copies are kept together when rows are held out, so that scores hold for new rows.`
      : `The ${rows} rows seem to describe ${found.units} entities, whose rows share ${listed} and the target. An entity's rows are kept together when rows are held out, so that scores hold for new entities.`;
  return [{ code: "REPEATED_ROWS", message, ...(shared.length === 1 && { column: shared[0] }) }, ...warnings];
}
