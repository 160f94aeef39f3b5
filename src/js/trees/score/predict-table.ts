import { checkOptions, type OptionsOf, oneOf, option } from "../../core/options.js";
import type { Label, Table, TableLike } from "../../core/types.js";
import type { Span } from "../../frame/span.js";
import { treeModelParts } from "../../model/trees/model.js";
import { INTERVAL_OPTIONS, type IntervalOptions, ROW_OPTIONS } from "../../model/trees/options.js";
import { allocateBatch } from "../../model/trees/outputs.js";
import type { TreeModel } from "../../model/trees/types.js";
import { runJob } from "../../runtime/client/run.js";
import type { Job } from "../../runtime/job.js";
import { RUN_OPTIONS, type RunOptions } from "../../runtime/options.js";
import { createEncoder, type EncodeOptions } from "../../schema/read/encode.js";
import { absentEntry, featureCount } from "../../schema/schema.js";
import type { Batch } from "../../schema/target/labelled.js";
import { batchOf, cellCount, readPieces, Sender } from "../dataset/stream.js";
import { type Answer, type Pass, tableOutput } from "./table-outputs.js";

export const PREDICT_TABLE_OPTIONS = {
  /**
   * As in `predictBatch`, or `"contributions"`: for each row, the effects that `explain` gives, in the order
   * of `features`.
   */
  output: option(oneOf("value", "probability", "margin", "interval", "contributions"), { default: "value" }),
};

export interface PredictTableOptions
  extends RunOptions,
    IntervalOptions,
    OptionsOf<typeof PREDICT_TABLE_OPTIONS> {}

/** Blocks to explain are kept to this many rows, since their replies are slow and can be very large. */
const EXPLAINED_ROWS = 256;

/** The result is row-major, with a value for each margin, or a contribution for each column. */
export async function predictRows(
  job: Job,
  model: TreeModel,
  batch: Batch,
  answer: Answer,
  options?: EncodeOptions,
  phase = "predicting",
): Promise<Float64Array> {
  const { schema, trees, outputs, texts: linear } = treeModelParts(model);
  const total = batch.span.count;
  const explains = answer === "contributions";
  const width = explains ? schema.columns.length : outputs;
  const values = allocateBatch(total, width);
  if (total === 0) return values;
  const encode = createEncoder(batch.view, schema, { ...options, keepsTexts: true });
  const read = (span: Span) => {
    const { texts: cells = [], ...block } = encode(span);
    const texts = linear.map((scorer) => ({
      column: scorer.index,
      margins: scorer.margins(cells[scorer.index], outputs),
    }));
    return { block, texts };
  };
  const contributions = () => ({
    widths: Uint32Array.from(schema.columns, featureCount),
    largest: !!schema.classes && outputs > 1,
  });
  await job.call("openPredictor", {
    trees,
    absentIsMissing: Number.isNaN(absentEntry(schema)),
    answer: explains ? { contributions: contributions() } : answer,
  });
  let filled = 0;
  const sender = new Sender(job, "predictBlock", (reply) => {
    values.set(reply, filled);
    filled += reply.length;
    job.progress({ phase, done: filled / width, total });
  });
  for await (const request of readPieces(job, batch, read, explains ? EXPLAINED_ROWS : undefined)) {
    await sender.send(request);
  }
  await sender.drain();
  return values;
}

/** As `model.predictBatch`, but in workers, and with SHAP values as one more output. */
export function predictTable<T extends TableLike<T>>(
  model: TreeModel,
  table: T,
  options: PredictTableOptions & { output: "probability" | "margin" | "interval" | "contributions" },
): Promise<Float64Array>;
export function predictTable<Prediction, Predictions, T extends TableLike<T> = Table>(
  model: TreeModel<Prediction, Predictions>,
  table: T,
  options?: PredictTableOptions & { output?: "value" },
): Promise<Predictions>;
export function predictTable<T extends TableLike<T>>(
  model: TreeModel,
  table: T,
  options?: PredictTableOptions,
): Promise<Float64Array | Label[]>;
export async function predictTable(model: TreeModel, table: Table, options: PredictTableOptions = {}) {
  const { schema } = treeModelParts(model);
  checkOptions("predictTable", options, {
    ...PREDICT_TABLE_OPTIONS,
    ...ROW_OPTIONS,
    ...INTERVAL_OPTIONS,
    ...RUN_OPTIONS,
  });
  const { output, level, threshold, allowAbsent } = options;
  const batch = batchOf(table, absentEntry(schema));
  return runJob({ ...options, cells: cellCount(batch) }, (job) => {
    const pass: Pass = (of, answer, phase) => predictRows(job, of, batch, answer, { allowAbsent }, phase);
    return tableOutput(model, { output, level, threshold }, pass);
  });
}
