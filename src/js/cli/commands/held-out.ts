// The score that `train` prints. The saved model learns from every row, so other models are trained for it.

import type { Frame } from "../../core/types.js";
import {
  crossValidate,
  type DataOptions,
  evaluate,
  type Scores,
  splitRows,
  type TreeModel,
  trainBoostedTrees,
  trainForest,
  trainGam,
} from "../../entries/index.js";
import { ColumnFrame } from "../../frame/stored/frame.js";
import type { Learner, TrainOptions } from "../../trees/options/learners.js";
import { train } from "../../trees/train/train.js";
import { frameColumns } from "../model-columns.js";
import { count } from "../report/format.js";
import { metricLines } from "../report/scores.js";

const TRAINERS = { boosted: trainBoostedTrees, forest: trainForest, gam: trainGam };

export interface HeldOut extends Pick<Scores, "metrics" | "baseline"> {
  rows?: number;
  folds?: number;
}

/** Rows that differ only in a column that training leaves out are repeats too, and must stay on one side. */
function usedColumns(
  frame: Frame,
  { features, exclude = [], target, weight, group, time }: DataOptions,
): Frame {
  const [chosen, left] = [features && new Set(features), new Set<unknown>([...exclude, weight])];
  const isUsed = (name: string): boolean =>
    [target, group, time].includes(name) || (!left.has(name) && (chosen?.has(name) ?? true));
  const columns = [...frameColumns(frame).values()].filter(({ name }) => isUsed(name));
  return new ColumnFrame(columns, frame.length, [], (row) => frame.line(row));
}

/** `model` was trained on all of `frame`, with the `given` options. */
export async function scoreHeldOut(
  model: TreeModel,
  frame: Frame,
  given: DataOptions & TrainOptions,
  { fraction, folds }: { fraction?: number; folds?: number },
): Promise<HeldOut> {
  const learner: Learner = model.kind;
  // Fewer rows must not lead to another guess at the task.
  const options = { ...given, task: model.task, seed: model.report?.seed };
  if (folds !== undefined) {
    const { metrics, baseline } = await crossValidate(TRAINERS[learner], frame, { ...options, folds });
    return { folds, metrics, baseline };
  }
  const { target, task, group, time, weight, seed, threads, signal } = options;
  const rows = await splitRows(usedColumns(frame, options), {
    target,
    task,
    group,
    time,
    fraction,
    seed,
    threads,
    signal,
  });
  const second = await train(learner, frame.take(rows.train), options);
  const { metrics, baseline } = await evaluate(second, frame.take(rows.test), { weight, threads, signal });
  return { rows: rows.test.length, metrics, baseline };
}

export const heldOutLines = (score: HeldOut): string[] => [
  score.rows === undefined
    ? `Held-out score, by cross-validation in ${score.folds} folds:`
    : `Held-out score, on ${count(score.rows, "row")} that a second model did not see:`,
  ...metricLines(score),
];
