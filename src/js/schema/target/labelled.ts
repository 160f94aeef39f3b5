// Picks the rows that count in training and scoring: those with a target, and a weight above 0.

import { CoppiceError, show } from "../../core/errors.js";
import type { Cell, Column, ColumnType } from "../../core/types.js";
import type { ColumnView } from "../../frame/column.js";
import { isNumberArray } from "../../frame/matrix.js";
import { rowAt, rowNumber, type Span } from "../../frame/span.js";
import { viewColumn } from "../../frame/values.js";
import type { TableView } from "../../frame/view.js";
import { refuseUnknown } from "../infer/selection.js";
import { isBlank } from "../read/cells.js";
import { ColumnReader } from "../read/column.js";
import { type Roles, roleName } from "../roles.js";
import { type TargetReading, targetCells } from "./reading.js";

/** Some rows of a table, or of one of its batches. */
export interface Batch {
  view: TableView;
  span: Span;
}

export interface Labelled {
  span: Span;
  /** The type that the caller or the table states for the target. */
  targetType?: ColumnType;
  targets: ArrayLike<Cell>;
  weights?: Float64Array;
  groups?: ArrayLike<Cell>;
  /** The numbers of the rows that were left out because they have no target. */
  unlabelled: number[];
}

/** Checks that a role given as an array has a value for each row. Unless `complete`, more rows may follow. */
export function checkLengths(roles: Roles, rows: number, complete = true): void {
  for (const role of ["target", "weight", "group"] as const) {
    const values = roles[role];
    if (typeof values === "object" && (complete ? values.length !== rows : values.length < rows)) {
      const message = `The option "${role}" has ${values.length} values, but the table has ${complete ? "" : "at least "}${rows} rows.`;
      throw new CoppiceError("INVALID_DATA", message, { column: role, option: role });
    }
  }
}

export function viewRole({ view, span }: Batch, role: keyof Roles, source: string | Column): ColumnView {
  const { offset = 0 } = span;
  if (typeof source !== "string") {
    const { cells } = viewColumn(source);
    if (offset === 0) return { cells };
    return {
      cells: ({ start, count, picks }) =>
        cells({ start: start + offset, count, picks: picks?.map((row) => row + offset) }),
    };
  }
  // A later batch of objects may have only rows that lack the key.
  const column = offset > 0 || view.has(source) ? view.column(source) : undefined;
  return column ?? refuseUnknown(role, source, view.names);
}

/** Gives the rows of a span that count. Whatever else a row of weight 0 holds is never read. */
export function labelledReader(
  batch: Batch,
  roles: Roles & { types?: Record<string, ColumnType> },
  reading: TargetReading = {},
): (span: Span) => Labelled {
  const { target, types = {} } = roles;
  const statedType = (name: string) =>
    Object.hasOwn(types, name) ? types[name] : batch.view.column(name)?.type;
  const targetType = typeof target === "string" ? statedType(target) : undefined;
  const readTargets = targetCells(roleName(roles, "target"), viewRole(batch, "target", target), reading);
  const [weightCells, groupCells] = (["weight", "group"] as const).map((role) =>
    roles[role] === undefined ? undefined : viewRole(batch, role, roles[role]),
  );
  const column = roleName(roles, "weight");
  const weightReader = new ColumnReader({ name: column, type: "number" }, {});
  const readWeights = (span: Span) => weightCells && weightReader.values(weightCells, span);
  const without = (span: Span, dropped: number[]): Span => {
    if (dropped.length === 0) return span;
    const picks = new Uint32Array(span.count - dropped.length);
    for (let i = 0, skipped = 0; i < span.count; i++) {
      if (dropped[skipped] === i) skipped++;
      else picks[i - skipped] = rowAt(span, i);
    }
    return { start: 0, count: picks.length, picks, offset: span.offset };
  };

  return (all) => {
    const allWeights = readWeights(all);
    const whole = without(
      all,
      allWeights?.includes(0) ? [...allWeights.keys()].filter((i) => allWeights[i] === 0) : [],
    );
    const targets = readTargets(whole);
    const weights = whole === all ? allWeights : readWeights(whole);
    const dropped: number[] = [];
    const unlabelled: number[] = [];
    const complete = !weights && isNumberArray(targets) && !targets.includes(Number.NaN);
    for (let i = 0; !complete && i < whole.count; i++) {
      const weight = weights ? weights[i] : 1;
      if (isBlank(targets[i])) {
        dropped.push(i);
        unlabelled.push(rowNumber(whole, i));
      } else if (!(weight > 0 && weight < Number.POSITIVE_INFINITY)) {
        const row = rowNumber(whole, i);
        const message = `The weight in row ${row} is ${Number.isNaN(weight) ? "missing" : weight}. Column ${show(column)} must hold finite numbers, none negative.`;
        throw new CoppiceError("INVALID_DATA", message, { column, row });
      }
    }
    const span = without(whole, dropped);
    return {
      span,
      targetType,
      targets: span === whole ? targets : readTargets(span),
      weights: weights && new Float64Array(span === whole ? weights : (readWeights(span) as Float64Array)),
      groups: groupCells?.cells(span),
      unlabelled,
    };
  };
}
