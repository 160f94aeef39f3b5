// Turns predictions and outcomes into `Scores`, for one table or for the folds of one pooled.

import type { Label, Warning } from "../../core/types.js";
import type { Job } from "../../runtime/job.js";
import type { Schema } from "../../schema/schema.js";
import type { Outcomes } from "../../schema/target/outcomes.js";

export interface Scores {
  /**
   * rmse, mae and r2, with quantile for that loss, and coverage and width for a model with intervals; or
   * logloss, accuracy, auc, averagePrecision, precision, recall and f1; or ndcg@1, @3, @5 and @10.
   */
  metrics: Record<string, number>;
  /** The same, for a guess that ignores the features. */
  baseline: Record<string, number>;
  /** `[actual][predicted]`, in the order of `classes`. */
  confusion?: number[][];
  /** The model's classes, and then any that it never saw. With weights, `rows` is their sum. */
  classes?: { label: Label; rows: number; precision: number; recall: number; f1: number }[];
  /** What each threshold would give for the positive class, from the highest down. About 200 points at most. */
  curve?: { threshold: number; precision: number; recall: number; falsePositiveRate: number }[];
  /** Rows without a target, classes that the model never saw, and what `model.check` finds. */
  warnings: Warning[];
}

/** What a model said of some rows. */
export interface Predicted {
  outcomes: Pick<Outcomes, "values" | "weights" | "groups" | "classes">;
  /** For each row, a value, or a probability for each of the model's classes. */
  predictions: Float64Array;
  /** For each row, its low and high bounds at the default level. */
  intervals?: Float64Array;
}

export interface Scored extends Predicted {
  scores: Scores;
}

/** How classes are decided: by a threshold, by their largest probability, or already, as `confusion` counts. */
interface Decided {
  threshold?: number;
  confusion?: number[][];
}

export async function scorePredictions(
  job: Job,
  { task, positive, quantile }: Schema,
  { outcomes, predictions, intervals }: Predicted,
  { threshold, confusion: decided }: Decided,
): Promise<Scores> {
  const { values: target, weights, groups, classes: labels = [] } = outcomes;
  const { metrics, baseline, confusion, classes, curve } = await job.call("score", {
    predictions,
    intervals,
    labels: { target, weights, groups },
    scoring: {
      task,
      classes: labels.length,
      decision: { positive, threshold },
      quantile,
      confusion: decided,
    },
  });
  return {
    metrics: Object.fromEntries(metrics),
    baseline: Object.fromEntries(baseline),
    ...(confusion && { confusion }),
    ...(classes && { classes: classes.map((figures, index) => ({ label: labels[index], ...figures })) }),
    ...(curve && { curve }),
    warnings: [],
  };
}

function joined(parts: Float64Array[]): Float64Array {
  const all = new Float64Array(parts.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** Each fold numbers its own queries from 0. */
function joinedQueries(folds: Scored[]): Uint32Array {
  let first = 0;
  const renumbered = folds.map(({ outcomes: { groups = new Uint32Array() } }) => {
    const queries = Float64Array.from(groups, (query) => first + query);
    first += groups.reduce((count, query) => Math.max(count, query + 1), 0);
    return queries;
  });
  return Uint32Array.from(joined(renumbered));
}

/** Scores the rows of all folds as one table. Each fold's own model has decided its classes and its intervals. */
export function poolScores(job: Job, schema: Schema, folds: Scored[]): Promise<Scores> {
  const weightsOf = ({ outcomes: { weights, values } }: Scored) => weights ?? values.map(() => 1);
  const intervals = folds.flatMap((fold) => fold.intervals ?? []);
  const total = (actual: number, predicted: number): number =>
    folds.reduce((sum, { scores }) => sum + (scores.confusion?.[actual][predicted] ?? 0), 0);
  const outcomes = {
    classes: schema.classes,
    values: joined(folds.map((fold) => fold.outcomes.values)),
    weights: folds.some((fold) => fold.outcomes.weights) ? joined(folds.map(weightsOf)) : undefined,
    groups: schema.task === "ranking" ? joinedQueries(folds) : undefined,
  };
  const pooled = {
    outcomes,
    predictions: joined(folds.map((fold) => fold.predictions)),
    intervals: intervals.length === folds.length ? joined(intervals) : undefined,
  };
  const confusion = schema.classes?.map((_, actual, all) =>
    all.map((_, predicted) => total(actual, predicted)),
  );
  return scorePredictions(job, schema, pooled, { confusion });
}
