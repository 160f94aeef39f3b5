// How the cells of a target are read: as those of a feature would be.

import type { Spelling } from "../../core/spelling.js";
import type { Cell, ColumnType, Label, Warning } from "../../core/types.js";
import type { ColumnView } from "../../frame/column.js";
import { isNumberArray } from "../../frame/matrix.js";
import { rowAt, rowNumber, type Span } from "../../frame/span.js";
import { asNumber } from "../read/cells.js";
import { ColumnReader } from "../read/column.js";
import type { Rules, Schema } from "../schema.js";
import { Evidence } from "../typing/evidence.js";
import { typeColumns } from "../typing/typing.js";

export interface TargetReading extends Rules {
  /** What the cells are read as. Without it, they are taken as they are. */
  as?: "number" | Label[];
  spelling?: Spelling;
  lenient?: boolean;
  warnings?: Warning[];
}

/** The reading that a model or a dataset has recorded. */
export const recordedTarget = (
  { classes, targetSpelling, cellRules }: Schema,
  lenient?: boolean,
): TargetReading => (cellRules ? {} : { as: classes ?? "number", spelling: targetSpelling, lenient });

/** Finds out whether the strings of a target that comes from no frame are numbers. */
export class TargetSurvey {
  readonly #evidence = new Evidence();

  add(cells: ArrayLike<Cell>, span: Span): void {
    for (let i = 0; i < span.count; i++) this.#evidence.add(cells[i], 1, rowNumber(span, i));
  }

  /** `declared` is `"number"` if the task needs numbers. */
  finish(name: string, declared?: ColumnType): TargetReading {
    const evidence = this.#evidence;
    // Booleans count as numbers where the task needs them.
    if (declared && [...evidence.someWords].some((word) => word === "true" || word === "false")) return {};
    const [{ type, spelling, findings }] = typeColumns([{ name, evidence, declared }]);
    if (findings.error && type === "number") throw findings.error;
    const isSpelled = Object.keys(spelling).length > 0 || evidence.markers.cells > 0;
    const isAmount = type === "number" && evidence.someNumbers.size > 0;
    return isAmount && isSpelled ? { as: "number", spelling, warnings: findings.warnings } : {};
  }
}

/** Gives a target's cells as numbers or as classes. A cell that is none of the classes stays as it is. */
export function targetCells(
  name: string,
  source: ColumnView,
  { as, spelling, lenient, ...rules }: TargetReading,
): ColumnView["cells"] {
  if (!as) return source.cells;
  if (as === "number") {
    const reader = new ColumnReader({ name, type: as, spelling }, rules);
    return (span) => reader.values(source, span, lenient);
  }
  const classes = new ColumnReader({ name, type: "category", categories: as, spelling }, rules);
  const numbers =
    as.every((label) => typeof label === "number") &&
    new ColumnReader({ name, type: "number", spelling }, rules);
  return (span) => {
    const cells = source.cells(span);
    if (numbers && isNumberArray(cells) && !source.originOf && !spelling) return cells;
    const codes = classes.values(source, span);
    const value = new Float64Array(1);
    return Array.from(codes, (code, i): Cell => {
      if (code !== as.length) return as[code] ?? null;
      if (!numbers) return cells[i];
      // Classes that are numbers may be written with a unit or a decimal comma, or be among markers.
      numbers.write(cells[i], source.originOf?.(rowAt(span, i)), value, 0, undefined, true);
      const isMissing = lenient || spelling?.words || spelling?.strays || asNumber(cells[i]) !== undefined;
      return Number.isNaN(value[0]) && !isMissing ? cells[i] : value[0];
    });
  };
}
