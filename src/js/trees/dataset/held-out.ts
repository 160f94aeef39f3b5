// Reads the target, weights and groups of a table that a model is scored on.

import { refuseOption } from "../../core/errors.js";
import { Growing } from "../../frame/growing.js";
import { pickRows, rowAt, type Span } from "../../frame/span.js";
import type { Job } from "../../runtime/job.js";
import type { Roles } from "../../schema/roles.js";
import type { Schema } from "../../schema/schema.js";
import { type Batch, checkLengths, labelledReader } from "../../schema/target/labelled.js";
import { OutcomeReader, type Outcomes } from "../../schema/target/outcomes.js";
import type { TargetReading } from "../../schema/target/reading.js";
import type { Expected } from "../../schema/target/target.js";
import { readPieces } from "./stream.js";

/** Fills in the target and the group, where they are not given, with the columns that training used. */
export function inheritRoles(owner: string, given: Partial<Roles>, schema: Schema): Roles {
  const { target = schema.target, weight, group = schema.group } = given;
  if (target === undefined)
    refuseOption("target", `${owner} needs a "target", since training did not take it from a column.`);
  if (schema.task === "ranking" && group === undefined) {
    refuseOption("group", `${owner} needs a "group", since training did not take the queries from a column.`);
  }
  if (schema.task !== "ranking" && group !== undefined) {
    refuseOption("group", `${owner} takes a "group" only in ranking, but the task is ${schema.task}.`);
  }
  return { target, weight, group };
}

/** Finds the rows of a batch that have a target and a weight above 0, and reads their outcomes. */
export async function readOutcomes(
  job: Job,
  batch: Batch,
  roles: Roles,
  expected: Expected,
  target: TargetReading,
): Promise<Outcomes & { span: Span }> {
  checkLengths(roles, batch.view.rows);
  const read = labelledReader(batch, roles, target);
  const outcomes = new OutcomeReader(roles, expected);
  const rows = new Growing(Uint32Array);
  const pieces = readPieces(job, batch, (span) => {
    const labelled = read(span);
    outcomes.add(labelled);
    return labelled.span;
  });
  for await (const span of pieces) {
    const picks = rows.extend(span.count);
    for (let i = 0; i < span.count; i++) picks[i] = rowAt(span, i);
  }
  return {
    ...outcomes.finish(),
    span: outcomes.rows === batch.span.count ? batch.span : pickRows(rows.take()),
  };
}
