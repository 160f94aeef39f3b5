import { CoppiceError } from "../../core/errors.js";
import type { Table, TableLike } from "../../core/types.js";
import { treeModelParts } from "../../model/trees/model.js";
import { ROW_OPTIONS, type RowOptions } from "../../model/trees/options.js";
import { batchBounds, shapeBatch, thresholdOf } from "../../model/trees/outputs.js";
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
import type { OptionsFor } from "../options/column-names.js";
import { DATA_OPTIONS, type DataOptions } from "../options/data.js";
import { predictRows } from "./predict-table.js";
import { type Scored, type Scores, scorePredictions } from "./scores.js";
import { intervalFactors } from "./table-outputs.js";

export interface EvaluateOptions
  extends Partial<Pick<DataOptions, "target" | "weight" | "group">>,
    RunOptions,
    RowOptions {}

export async function scoreRows(
  job: Job,
  model: TreeModel,
  batch: Batch,
  roles: Roles,
  options: EncodeOptions & RowOptions,
): Promise<Scored> {
  const { schema, outputs, intervals } = treeModelParts(model);
  const { task, classes } = schema;
  if (!classes && outputs > 1) {
    throw new CoppiceError(
      "UNSUPPORTED_MODEL",
      `A model with ${outputs} outputs cannot be scored on one target.`,
    );
  }
  const threshold = thresholdOf(schema, options.threshold);
  const expected = { task, classes, admitsUnseen: true };
  const outcomes = await readOutcomes(job, batch, roles, expected, recordedTarget(schema, options.lenient));
  const rows = { ...batch, span: outcomes.span };
  const factors =
    intervals &&
    (await intervalFactors(model, (of, answer, phase) => predictRows(job, of, rows, answer, options, phase)));
  const check = new TableCheck(schema);
  const linked = await predictRows(job, model, rows, "predictions", { ...options, check });
  const predicted = {
    outcomes,
    predictions: shapeBatch(schema, linked, outputs, { output: "probability" }) as Float64Array,
    intervals: factors && batchBounds(intervals, linked, factors),
  };
  const scores = await scorePredictions(job, schema, predicted, { threshold });
  return { ...predicted, scores: { ...scores, warnings: [...outcomes.warnings, ...check.warnings()] } };
}

/** Scores a model on the rows that have a target. The target and group default to the columns of training. */
export function evaluate<T extends TableLike<T>, const Given = unknown>(
  model: TreeModel,
  table: T,
  options?: OptionsFor<T, Given, EvaluateOptions>,
): Promise<Scores>;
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
  const { allowAbsent, threshold } = options;
  const { scores } = await runJob({ ...options, cells: cellCount(batch) }, (job) =>
    scoreRows(job, model, batch, roles, { allowAbsent, threshold }),
  );
  return scores;
}
