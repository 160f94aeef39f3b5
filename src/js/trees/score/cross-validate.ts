import { refuseOption } from "../../core/errors.js";
import type { OptionsOf } from "../../core/options.js";
import type { Progress, Table, TableLike, Warning } from "../../core/types.js";
import { pickRows, rowAt } from "../../frame/span.js";
import { treeModelParts } from "../../model/trees/model.js";
import { allocateBatch } from "../../model/trees/outputs.js";
import type { TreeModel } from "../../model/trees/types.js";
import { runJob } from "../../runtime/client/run.js";
import type { Batch } from "../../schema/target/labelled.js";
import type { Outcomes } from "../../schema/target/outcomes.js";
import { isDataset } from "../dataset/dataset.js";
import { cellCount, filledBatchOf } from "../dataset/stream.js";
import { checkJobOptions } from "../options/check-values.js";
import type { OptionsFor } from "../options/column-names.js";
import { DATA_OPTIONS, type DataOptions } from "../options/data.js";
import {
  type BoostOptions,
  type ForestOptions,
  type GamOptions,
  LEARNERS,
  type Learner,
  type TrainOptions,
} from "../options/learners.js";
import { FOLD_OPTIONS } from "../options/validation.js";
import { settleOptions, trainOnRows } from "../train/train.js";
import { trainBoostedTrees, trainForest, trainGam } from "../train/trainers.js";
import { rareClassWarnings } from "../train/warnings.js";
import { scoreRows } from "./evaluate.js";
import { divideRows } from "./folds.js";
import { poolScores, type Scored, type Scores } from "./scores.js";

type Trainer = typeof trainBoostedTrees | typeof trainForest | typeof trainGam;
type FoldOptions = DataOptions & OptionsOf<typeof FOLD_OPTIONS>;

const PROGRESS_MILLISECONDS = 250;

function learnerOf(train: Trainer): Learner {
  if (train === trainBoostedTrees) return "boosted";
  if (train === trainForest) return "forest";
  if (train === trainGam) return "gam";
  return refuseOption(
    undefined,
    "crossValidate takes trainBoostedTrees, trainForest or trainGam as its first argument.",
  );
}

export interface CrossValidation extends Scores {
  folds: Scores[];
  /** For each row of the table, a value or the probability of each class. NaN if it was never held out. */
  predictions: Float64Array;
}

/** `made` is how many folds the rows allow. */
function refuseFolds(
  folds: number,
  made: number,
  { time }: DataOptions,
  { task, groups, values }: Outcomes,
): never {
  const count = time === undefined ? Math.max(made, 1) : made + 1;
  const rows = count < values.length ? "sets of repeated rows" : "rows with a target";
  const units = groups ? (task === "ranking" ? "queries" : "groups") : rows;
  const what =
    time === undefined
      ? units
      : `different times${groups ? ` at which ${units} begin` : ""}, and a backtest needs one more than its folds`;
  return refuseOption("folds", `The option "folds" is ${folds}, but the table has only ${count} ${what}.`);
}

/** The first warning of each kind about each column. */
function distinct(warnings: Warning[]): Warning[] {
  const seen = new Set<string>();
  return warnings.filter(({ code, column }) => seen.size < seen.add(`${code} ${column}`).size);
}

/** Reports the jobs of all folds as one job, whose `done` counts folds and never falls. */
function progressOver(total: number, onProgress?: (progress: Progress) => void) {
  const started = performance.now();
  let [reported, most] = [Number.NEGATIVE_INFINITY, 0];
  return (done: number, { metrics, last }: { metrics?: Progress["metrics"]; last?: boolean }): unknown => {
    const now = performance.now();
    most = Math.max(most, done);
    if (!last && now - reported < PROGRESS_MILLISECONDS) return;
    reported = now;
    return onProgress?.({
      phase: "folds",
      done: most,
      total,
      seconds: (now - started) / 1000,
      ...(metrics && { metrics }),
    });
  };
}

/** Predicts each fold from the other rows, or with `time` from the earlier ones, and scores all those predictions. */
export function crossValidate<T extends TableLike<T>, const Given = unknown>(
  train: Trainer,
  table: T,
  options: OptionsFor<T, Given, FoldOptions & (BoostOptions | ForestOptions | GamOptions)>,
): Promise<CrossValidation>;
export async function crossValidate(train: Trainer, table: Table, given: FoldOptions & TrainOptions) {
  const learner = learnerOf(train);
  if (isDataset(table))
    refuseOption(undefined, "crossValidate takes a table and not a dataset, since it bins each fold afresh.");
  const { name, takes } = LEARNERS[learner];
  checkJobOptions(`crossValidate with ${name}`, given, { ...DATA_OPTIONS, ...takes, ...FOLD_OPTIONS });
  const { options, expected } = settleOptions(learner, given);
  const { folds = FOLD_OPTIONS.folds.default, finishEarly, threads, signal } = options;
  const { view, span } = filledBatchOf(table);
  const cells = cellCount({ view, span });
  const report = progressOver(folds, options.onProgress);
  const { outcomes, head, seed, splits } = await runJob(
    { seed: options.seed, threads, signal, cells },
    (job) => divideRows(job, { view, span }, options, expected, { folds }),
  );
  if (splits.length < folds) refuseFolds(folds, splits.length, options, outcomes);
  // Every fold's model has all of the table's classes, whether or not its own rows do.
  const settled = { ...expected, task: outcomes.task, classes: outcomes.classes };
  const batchOf = (rows: Uint32Array): Batch => ({
    view,
    span: pickRows(rows.map((row) => rowAt(outcomes.span, row))),
  });
  const roles = { ...options, group: outcomes.task === "ranking" ? options.group : undefined };
  const warnings = [
    ...head.warnings,
    ...(head.repeats ?? []),
    ...rareClassWarnings(head.schema, outcomes.values),
  ];
  const width = outcomes.classes?.length ?? 1;
  const predictions = allocateBatch(view.rows, width).fill(Number.NaN);
  const scores: Scored[] = [];
  let model: TreeModel;
  do {
    const fold = scores.length;
    // Only the phases with metrics move the count, and a fold is not complete until it has been scored.
    const onProgress = ({ done, total, metrics }: Progress): unknown =>
      report(fold + (metrics ? (0.99 * done) / total : 0), { metrics });
    const foldOptions = { ...options, seed, onProgress, finishEarly: undefined };
    model = await trainOnRows(learner, batchOf(splits[fold].train), foldOptions, settled, true);
    // A class can be rare in a fold and not in the table.
    warnings.push(...(model.report?.warnings ?? []).filter(({ code }) => code !== "RARE_CLASS"));
    const [held, encoding] = [batchOf(splits[fold].test), { allowAbsent: true, byName: true, lenient: true }];
    const scored = await runJob({ threads, signal, cells }, (job) =>
      scoreRows(job, model, held, roles, encoding),
    );
    for (let at = 0; at < held.span.count; at++) {
      predictions.set(
        scored.predictions.subarray(at * width, (at + 1) * width),
        rowAt(held.span, at) * width,
      );
    }
    scores.push(scored);
  } while (scores.length < folds && !finishEarly?.aborted);
  const pooled = await runJob({ threads, signal, cells }, (job) =>
    poolScores(job, treeModelParts(model).schema, scores),
  );
  await report(scores.length, { last: true });
  return {
    ...pooled,
    warnings: distinct(warnings),
    folds: scores.map((scored) => scored.scores),
    predictions,
  };
}
