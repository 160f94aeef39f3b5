import { CoppiceError } from "../../core/errors.js";
import type { Span } from "../../frame/span.js";
import type { Job } from "../../runtime/job.js";
import { createEncoder } from "../../schema/read/encode.js";
import { recordedTarget } from "../../schema/target/reading.js";
import type { HeldOutTable } from "../options/validation.js";
import { createBinRequests } from "./bin-requests.js";
import type { DatasetHead } from "./build.js";
import { inheritRoles, readOutcomes } from "./held-out.js";
import { filledBatchOf, readPieces, Sender } from "./stream.js";
import { TimeReader } from "./times.js";

/** Starts each message that is about the validation table. */
export const IN_VALIDATION = "In the validation table: ";

async function send(
  job: Job,
  held: HeldOutTable,
  { schema, weight, time }: DatasetHead,
  loss?: string,
): Promise<void> {
  const batch = filledBatchOf(held.table);
  const { view } = batch;
  const inherited = weight !== undefined && view.has(weight) ? weight : undefined;
  const roles = inheritRoles("It", { ...held, weight: held.weight ?? inherited }, schema);
  const encode = createEncoder(view, schema, { keepsTexts: true });
  const requestOf = createBinRequests(schema);
  const { span, values, weights, groups, warnings } = await readOutcomes(
    job,
    batch,
    roles,
    {
      ...schema,
      loss,
    },
    recordedTarget(schema),
  );
  for (const warning of warnings) job.warn({ ...warning, message: IN_VALIDATION + warning.message });
  await job.call("planValidation", { rows: span.count });
  const sender = new Sender(job, "binBlock");
  // Only a trend needs the times, and there is one only if they are a feature.
  const timeColumn = schema.columns.find(({ name }) => name === time);
  const times = timeColumn && new TimeReader(timeColumn.name, timeColumn, schema);
  const read = (rows: Span) => {
    times?.add(view, rows);
    return requestOf(encode(rows));
  };
  for await (const request of readPieces(job, { view, span }, read)) await sender.send(request);
  await sender.drain();
  await job.call("finishValidation", { labels: { target: values, weights, groups }, times: times?.take() });
}

/** Bins `validation.table` as the training data was binned. */
export async function sendValidation(job: Job, held: HeldOutTable, head: DatasetHead, loss?: string) {
  try {
    await send(job, held, head, loss);
  } catch (error) {
    if (!(error instanceof CoppiceError && error.code.startsWith("INVALID"))) throw error;
    throw new CoppiceError(error.code, IN_VALIDATION + error.message, error);
  }
}
