import { refuseOption, show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";
import { isNumberArray } from "../../frame/matrix.js";
import { subSpan } from "../../frame/span.js";
import { frameColumnOf } from "../../frame/stored/origins.js";
import type { Job } from "../../runtime/job.js";
import { asNumber, isBlank } from "../../schema/read/cells.js";
import { roleName } from "../../schema/roles.js";
import { type Batch, labelledReader, viewRole } from "../../schema/target/labelled.js";
import { type TargetReading, TargetSurvey } from "../../schema/target/reading.js";
import type { Expected } from "../../schema/target/target.js";
import type { DataOptions } from "../options/data.js";
import { readPieces } from "./stream.js";

const SAMPLE_ROWS = 1000;

/** Where only `group` says that the task is ranking, this refuses a target of classes, and else warns. */
function checkGuessedRanking(batch: Batch, options: DataOptions): Warning {
  const column = roleName(options, "target");
  const sample = subSpan(batch.span, 0, Math.min(batch.span.count, SAMPLE_ROWS));
  const cells = Array.from(viewRole(batch, "target", options.target).cells(sample)).filter(
    (cell) => !isBlank(cell),
  );
  const words = cells.filter((cell) => typeof cell === "boolean" || asNumber(cell) === undefined);
  if (2 * words.length > cells.length) {
    const message = `With the option "group" and a target of classes such as ${show(words[0])}, set "task": "classification" keeps each group together, and "ranking" ranks the rows within it.`;
    refuseOption("task", message, column);
  }
  const message = `With the option "group", the task is a guess: ranking. Set "task" to be sure, or to "regression" or "classification" only to keep each group together.`;
  return { code: "TASK_GUESSED", message, column };
}

/** Finds out how the target of a training table is written. */
export async function inferTarget(
  job: Job,
  batch: Batch,
  options: DataOptions,
  expected: Expected,
): Promise<TargetReading> {
  const isGuessed = expected.task === "ranking" && !options.task && !expected.loss;
  const guesses = isGuessed ? [checkGuessedRanking(batch, options)] : [];
  const reading = await inferSpelling(job, batch, options, expected);
  return { ...reading, warnings: [...guesses, ...(reading.warnings ?? [])] };
}

async function inferSpelling(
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
