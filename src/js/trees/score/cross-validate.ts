import type { OptionsOf } from "../../core/options.js";
import type { Progress, Table, Warning } from "../../core/types.js";
import { pickRows, rowAt, type Span } from "../../frame/span.js";
import { runJob } from "../../runtime/client/run.js";
import { isDataset } from "../dataset/dataset.js";
import { readOutcomes } from "../dataset/held-out.js";
import { cellCount, filledBatchOf } from "../dataset/stream.js";
import { inferTarget } from "../dataset/target-reading.js";
import { checkJobOptions, refuseOption } from "../options/check-values.js";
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
import { scoreRows } from "./evaluate.js";
import { assignFolds } from "./folds.js";
import type { Scores } from "./scores.js";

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

function splitRows(span: Span, foldOf: Uint32Array, fold: number): { training: Span; held: Span } {
  const held = new Uint32Array(foldOf.reduce((count, one) => count + Number(one === fold), 0));
  const training = new Uint32Array(span.count - held.length);
  for (let i = 0, taken = 0; i < span.count; i++) {
    if (foldOf[i] === fold) held[taken++] = rowAt(span, i);
    else training[i - taken] = rowAt(span, i);
  }
  return { training: pickRows(training), held: pickRows(held) };
}

/** The mean of each score over the folds in which it is defined. */
function meanScores(folds: Record<string, number>[]): Record<string, number> {
  const names = new Set(folds.flatMap(Object.keys));
  const mean = (name: string): number => {
    const values = folds.map((scores) => scores[name]).filter(Number.isFinite);
    return values.reduce((sum, value) => sum + value, 0) / values.length;
  };
  return Object.fromEntries([...names].map((name) => [name, mean(name)]));
}

function combine(folds: Scores[], warnings: Warning[]): Scores & { folds: Scores[] } {
  const total = (actual: number, predicted: number): number =>
    folds.reduce((sum, { confusion }) => sum + (confusion?.[actual][predicted] ?? 0), 0);
  const confusion = folds[0].confusion?.map((row, actual) =>
    row.map((_, predicted) => total(actual, predicted)),
  );
  return {
    metrics: meanScores(folds.map(({ metrics }) => metrics)),
    baseline: meanScores(folds.map(({ baseline }) => baseline)),
    ...(confusion && { confusion }),
    warnings,
    folds,
  };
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

/** Trains on all folds but one and scores on that one, for each fold. The scores are the folds' means. */
export function crossValidate(
  train: Trainer,
  table: Table,
  options: FoldOptions & (BoostOptions | ForestOptions | GamOptions),
): Promise<Scores & { folds: Scores[] }>;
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
  const [outcomes, seed] = await runJob({ seed: options.seed, threads, signal, cells }, async (job) => {
    const target = await inferTarget(job, { view, span }, options, expected);
    return [await readOutcomes(job, { view, span }, options, expected, target), await job.seed()] as const;
  });
  // Every fold's model has all of the table's classes, whether or not its own rows do.
  const settled = { ...expected, task: outcomes.task, classes: outcomes.classes };
  const foldOf = assignFolds(outcomes, folds, seed);
  const scores: Scores[] = [];
  do {
    const fold = scores.length;
    const { training, held } = splitRows(outcomes.span, foldOf, fold);
    // Only the phases with metrics move the count, and a fold is not complete until it has been scored.
    const onProgress = ({ done, total, metrics }: Progress): unknown =>
      report(fold + (metrics ? (0.99 * done) / total : 0), { metrics });
    const foldOptions = { ...options, seed, onProgress, finishEarly: undefined };
    const model = await trainOnRows(learner, { view, span: training }, foldOptions, settled);
    const encoding = { allowAbsent: true, byName: true, lenient: true };
    scores.push(
      (
        await runJob({ threads, signal, cells }, (job) =>
          scoreRows(job, model, { view, span: held }, options, encoding),
        )
      ).scores,
    );
  } while (scores.length < folds && !finishEarly?.aborted);
  await report(scores.length, { last: true });
  return combine(scores, outcomes.warnings);
}
