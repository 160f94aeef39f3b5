import { CoppiceError } from "../../core/errors.js";
import type { Table, Warning } from "../../core/types.js";
import { treeModelParts } from "../../model/trees/model.js";
import { ROW_OPTIONS, type RowOptions } from "../../model/trees/options.js";
import { shapeBatch } from "../../model/trees/outputs.js";
import type { TreeModel } from "../../model/trees/types.js";
import { runJob } from "../../runtime/client/run.js";
import type { Job } from "../../runtime/job.js";
import type { RunOptions } from "../../runtime/options.js";
import { TableCheck } from "../../schema/read/check.js";
import type { EncodeOptions } from "../../schema/read/encode.js";
import type { Roles } from "../../schema/roles.js";
import { absentEntry } from "../../schema/schema.js";
import type { Batch } from "../../schema/target/labelled.js";
import { recordedTarget } from "../../schema/target/reading.js";
import { inheritRoles, readOutcomes } from "../dataset/held-out.js";
import { cellCount, filledBatchOf } from "../dataset/stream.js";
import { checkJobOptions } from "../options/check-values.js";
import { DATA_OPTIONS, type DataOptions } from "../options/data.js";
import { predictRows } from "./predict-table.js";

export interface Scores {
  /** rmse, mae, r2; or logloss, accuracy, auc, precision, recall, f1; or ndcg@1, @3, @5, @10. */
  metrics: Record<string, number>;
  /** The same, for always guessing the average. */
  baseline: Record<string, number>;
  /** `[actual][predicted]`, in the order of `classes`. */
  confusion?: number[][];
  /** Rows without a target, and what `model.check` finds in the others. */
  warnings: Warning[];
}

export interface EvaluateOptions
  extends Partial<Pick<DataOptions, "target" | "weight" | "group">>,
    RunOptions,
    RowOptions {}

export async function scoreRows(
  job: Job,
  model: TreeModel,
  batch: Batch,
  roles: Roles,
  options: EncodeOptions,
): Promise<Scores> {
  const { schema, outputs } = treeModelParts(model);
  const { task, classes } = schema;
  if (!classes && outputs > 1) {
    throw new CoppiceError(
      "UNSUPPORTED_MODEL",
      `A model with ${outputs} outputs cannot be scored on one target.`,
    );
  }
  const {
    span,
    values: target,
    weights,
    groups,
    warnings,
  } = await readOutcomes(job, batch, roles, { task, classes }, recordedTarget(schema, options.lenient));
  const check = new TableCheck(schema);
  const linked = await predictRows(job, model, { ...batch, span }, "predictions", { ...options, check });
  const predictions = shapeBatch(schema, linked, outputs, "probability") as Float64Array;
  const { metrics, baseline, confusion } = await job.call(
    "score",
    { task, classes: classes?.length ?? 0, predictions, labels: { target, weights, groups } },
    [predictions.buffer, target.buffer] as ArrayBuffer[],
  );
  return {
    metrics: Object.fromEntries(metrics),
    baseline: Object.fromEntries(baseline),
    ...(confusion && { confusion }),
    warnings: [...warnings, ...check.warnings()],
  };
}

/** Scores a model on the rows that have a target. The target and group default to the columns of training. */
export async function evaluate(
  model: TreeModel,
  table: Table,
  options: EvaluateOptions = {},
): Promise<Scores> {
  const { schema } = treeModelParts(model);
  const { target, weight, group } = DATA_OPTIONS;
  checkJobOptions("evaluate", options, { target, weight, group, ...ROW_OPTIONS });
  const roles = inheritRoles("evaluate", options, schema);
  const batch = filledBatchOf(table, absentEntry(schema));
  return runJob({ ...options, cells: cellCount(batch) }, (job) =>
    scoreRows(job, model, batch, roles, { allowAbsent: options.allowAbsent }),
  );
}
