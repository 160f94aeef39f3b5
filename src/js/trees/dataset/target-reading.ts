import { isNumberArray } from "../../frame/matrix.js";
import { subSpan } from "../../frame/span.js";
import { frameColumnOf } from "../../frame/stored/origins.js";
import type { Job } from "../../runtime/job.js";
import { roleName } from "../../schema/roles.js";
import { type Batch, labelledReader, viewRole } from "../../schema/target/labelled.js";
import { type TargetReading, TargetSurvey } from "../../schema/target/reading.js";
import type { Expected } from "../../schema/target/target.js";
import type { DataOptions } from "../options/data.js";
import { readPieces } from "./stream.js";

/** Finds out how the target of a training table is written. */
export async function inferTarget(
  job: Job,
  batch: Batch,
  options: DataOptions,
  { task }: Expected,
): Promise<TargetReading> {
  const source = viewRole(batch, "target", options.target);
  const name = roleName(options, "target");
  const stated = options.types && Object.hasOwn(options.types, name) ? options.types[name] : undefined;
  const from = frameColumnOf(source, batch.span);
  const needsNumbers = task ? task !== "classification" : stated === "number";
  if (from && (from.type === "number" || !needsNumbers)) return { spelling: from.spelling };
  if (
    task === "classification" ||
    stated === "category" ||
    isNumberArray(source.cells(subSpan(batch.span, 0, 1)))
  )
    return {};
  const survey = new TargetSurvey();
  const read = labelledReader(batch, options);
  for await (const { targets, span } of readPieces(job, batch, read)) survey.add(targets, span);
  return survey.finish(name, needsNumbers ? "number" : undefined);
}
