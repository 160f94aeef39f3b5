// The score that `train` prints. It is always of rows that the scored model did not see.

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
import { impliedTask, inheritLoss } from "../../trees/options/checks.js";
import type { TrainOptions } from "../../trees/options/learners.js";
import { train } from "../../trees/train/train.js";
import { frameColumns } from "../model-columns.js";
import { count } from "../report/format.js";
import { metricLines } from "../report/scores.js";

const TRAINERS = { boosted: trainBoostedTrees, forest: trainForest, gam: trainGam };

type Options = DataOptions & TrainOptions;
type Split = { train: Frame; test: Frame };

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

/** The rows to train on and those to test on. */
export async function splitFrame(frame: Frame, options: Options, fraction?: number): Promise<Split> {
  const { target, group, time, seed, threads, signal } = options;
  const task = impliedTask(inheritLoss(options));
  const given = { target, task, group, time, fraction, seed, threads, signal };
  const rows = await splitRows(usedColumns(frame, options), given);
  return { train: frame.take(rows.train), test: frame.take(rows.test) };
}

export async function scoreOn(
  model: TreeModel,
  test: Frame,
  { weight, threads, signal }: Options,
): Promise<HeldOut> {
  const { metrics, baseline } = await evaluate(model, test, { weight, threads, signal });
  return { rows: test.length, metrics, baseline };
}

/** `model` has learned from all of `frame`, so others are trained with its options and scored in its place. */
export async function scoreOthers(
  model: TreeModel,
  frame: Frame,
  given: Options,
  { fraction, folds }: { fraction?: number; folds?: number },
): Promise<HeldOut> {
  // Fewer rows must not lead to another guess at the task.
  const options = { ...given, task: model.task };
  if (folds !== undefined) {
    const { metrics, baseline } = await crossValidate(TRAINERS[model.kind], frame, { ...options, folds });
    return { folds, metrics, baseline };
  }
  const split = await splitFrame(frame, options, fraction);
  return scoreOn(await train(model.kind, split.train, options), split.test, options);
}

export const heldOutLines = (score: HeldOut, isOwn?: boolean): string[] => [
  score.rows === undefined
    ? `Held-out score, by cross-validation in ${score.folds} folds:`
    : `Held-out score, on ${count(score.rows, "row")} that ${isOwn ? "the" : "a second"} model did not see:`,
  ...metricLines(score),
];
