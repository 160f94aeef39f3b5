// Has the engine split a table's rows, by the rules of the learners' own folds.

import { CoppiceError } from "../../core/errors.js";
import type { OptionsOf } from "../../core/options.js";
import type { Table, TableLike } from "../../core/types.js";
import { rowAt } from "../../frame/span.js";
import { runJob } from "../../runtime/client/run.js";
import type { Job } from "../../runtime/job.js";
import type { RowSplit } from "../../runtime/operations/dataset.js";
import type { RunOptions } from "../../runtime/options.js";
import type { Batch } from "../../schema/target/labelled.js";
import type { Expected } from "../../schema/target/target.js";
import { buildDataset } from "../dataset/build.js";
import { readOutcomes } from "../dataset/held-out.js";
import { cellCount, filledBatchOf } from "../dataset/stream.js";
import { inferTarget } from "../dataset/target-reading.js";
import { checkJobOptions } from "../options/check-values.js";
import { impliedTask } from "../options/checks.js";
import type { OptionsFor } from "../options/column-names.js";
import { DATA_OPTIONS, type DataOptions } from "../options/data.js";
import { SPLIT_OPTIONS } from "../options/validation.js";

/** The splits count only the rows that have a target and a weight, which `outcomes.span` lists. */
export async function divideRows(
  job: Job,
  source: Batch,
  given: DataOptions,
  expected: Expected,
  parts: { folds: number; fraction?: number },
) {
  const outcomes = await readOutcomes(
    job,
    source,
    given,
    expected,
    await inferTarget(job, source, given, expected),
  );
  // The features matter only to the search for repeats, and there is none with groups or times.
  const options = given.group === undefined && given.time === undefined ? given : { ...given, features: [] };
  const head = await buildDataset(job, { source, options, expected, splitsRows: true, splitsOnly: true });
  const seed = await job.seed();
  const splits = await job.call("splitRows", { ...parts, hasClasses: !!outcomes.classes, seed });
  return { outcomes, head, seed, splits };
}

type SplitOptions = Pick<DataOptions, "target" | "task" | "group" | "time" | "exclude"> &
  OptionsOf<typeof SPLIT_OPTIONS> &
  RunOptions;

/** Divides a table's rows into those to train on and those to test on. Rows without a target are in neither. */
export function splitRows<T extends TableLike<T>, const Given = unknown>(
  table: T,
  options: OptionsFor<T, Given, SplitOptions>,
): Promise<RowSplit>;
export async function splitRows(table: Table, given: SplitOptions): Promise<RowSplit> {
  const { target, task, group, time, exclude } = DATA_OPTIONS;
  checkJobOptions("splitRows", given, { target, task, group, time, exclude, ...SPLIT_OPTIONS });
  const { fraction = SPLIT_OPTIONS.fraction.default, ...options } = given;
  const [source, expected] = [filledBatchOf(table), { task: impliedTask(options) }];
  const { outcomes, splits } = await runJob({ ...options, cells: cellCount(source) }, (job) =>
    divideRows(job, source, options, expected, { folds: 1, fraction }),
  );
  if (splits.length === 0) {
    throw new CoppiceError("INVALID_DATA", "The table has too few rows or groups to put some on each side.");
  }
  const inTable = (rows: Uint32Array): Uint32Array => rows.map((row) => rowAt(outcomes.span, row));
  return { train: inTable(splits[0].train), test: inTable(splits[0].test) };
}
