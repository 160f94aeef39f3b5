import { CoppiceError } from "../../core/errors.js";
import { isRecord } from "../../core/options.js";
import { bytesInMemory, readSource } from "../../core/source.js";
import type { Source, Table, TableLike } from "../../core/types.js";
import { parseJson, versionOf } from "../../model/file.js";
import { readHead, writeHead } from "../../model/trees/head.js";
import { runJob } from "../../runtime/client/run.js";
import type { Job } from "../../runtime/job.js";
import type { ReplyOf } from "../../runtime/operations/all.js";
import type { StoredColumn } from "../../runtime/operations/dataset.js";
import type { RunOptions } from "../../runtime/options.js";
import { DATE_PARTS, type Schema, totalFeatures } from "../../schema/schema.js";
import { checkJobOptions } from "../options/check-values.js";
import { impliedTask } from "../options/checks.js";
import type { OptionsFor } from "../options/column-names.js";
import { DATA_OPTIONS, type DataOptions } from "../options/data.js";
import { buildDataset, type DatasetHead } from "./build.js";
import { cellCount, filledBatchOf } from "./stream.js";

/** A binned table, to train on many times. */
export interface Dataset {
  /** The number of rows with a target and a weight above 0. */
  readonly rows: number;
  /** The length of `save()`. */
  readonly bytes: number;
  /** The columns as they are stored, where a bundle of features is one column. */
  readonly columns: { features: string[]; bins: number; encoding: string }[];
  save(): Uint8Array<ArrayBuffer>;
}

const UPLOAD_BYTES = 2 ** 23;

const files = new WeakMap<object, Uint8Array>();

export const isDataset = (value: unknown): value is Dataset => files.has(value as object);

function featureNames({ columns }: Schema): string[] {
  return columns.flatMap(({ name, type, vocabulary, parts }) => {
    if (type === "date")
      return DATE_PARTS.slice(0, parts).map((part, index) => (index === 0 ? name : `${name} (${part})`));
    return vocabulary?.map((word) => `${name}: ${word}`) ?? name;
  });
}

function createDataset(file: Uint8Array, schema: Schema, rows: number, stored: StoredColumn[]): Dataset {
  const names = featureNames(schema);
  const columns = stored.map((column) => ({
    ...column,
    features: column.features.map((feature) => names[feature]),
  }));
  const dataset = { rows, bytes: file.length, columns, save: () => new Uint8Array(file) };
  files.set(dataset, file);
  return dataset;
}

/** The schema is written and checked as a model's is. */
function encodeHead({ schema, ...rest }: DatasetHead): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ model: writeHead({ kind: "boosted", schema }), ...rest }));
}

/** The head is checked against the data, since anyone can write a file with a valid checksum. */
function decodeHead(
  { head: bytes, features, target, hasGroups, hasTimes }: ReplyOf<"openDataset">,
  version: number,
): DatasetHead {
  try {
    const json = parseJson(new TextDecoder().decode(bytes)) as DatasetHead & { model: unknown };
    const head: DatasetHead = { ...json, schema: readHead(json.model, version).schema };
    const { columns, task, classes, imported } = head.schema;
    const isClass = (value: number): boolean =>
      Number.isInteger(value) && value >= 0 && value < (classes?.length ?? 0);
    const sound =
      totalFeatures(columns) === features &&
      !imported &&
      hasGroups === (task === "ranking") &&
      (task !== "classification" || target.every(isClass)) &&
      isRecord(head.options) &&
      ["string", "undefined"].includes(typeof head.weight) &&
      typeof head.time === (hasTimes ? "string" : "undefined") &&
      head.warnings
        .concat(head.repeats ?? [])
        .every(({ code, message }) => typeof code === "string" && typeof message === "string");
    if (!sound) throw new Error("The description does not match the data.");
    return head;
  } catch (cause) {
    if (cause instanceof CoppiceError && cause.code === "UNSUPPORTED_MODEL") throw cause;
    throw new CoppiceError(
      "INVALID_DATA",
      "The dataset file is damaged: its description of the columns is wrong.",
      { cause },
    );
  }
}

async function open(job: Job, file: Uint8Array, listColumns: boolean) {
  for (let from = 0; from < file.length; from += UPLOAD_BYTES) {
    const piece = file.slice(from, from + UPLOAD_BYTES);
    await job.call("uploadDataset", { piece, totalBytes: file.length }, [piece.buffer]);
  }
  const opened = await job.call("openDataset", { listColumns });
  return { ...opened, head: decodeHead(opened, versionOf(file)) };
}

/** Puts a dataset into the job's session. */
export const sendDataset = (job: Job, dataset: Dataset) => open(job, files.get(dataset) as Uint8Array, false);

/** Bins a table once, for many trainings. Batches are read twice, and are never all held at once. */
export function prepareDataset<T extends TableLike<T>, const Given = unknown>(
  data: T | (() => AsyncIterable<T> | Iterable<T>),
  options: OptionsFor<T, Given, DataOptions & RunOptions>,
): Promise<Dataset>;
export async function prepareDataset(
  data: Table | (() => AsyncIterable<Table> | Iterable<Table>),
  options: DataOptions & RunOptions,
): Promise<Dataset> {
  checkJobOptions("prepareDataset", options, DATA_OPTIONS);
  if (Symbol.asyncIterator in Object(data)) {
    throw new CoppiceError("INVALID_DATA", "Batches are read twice, so pass a function that returns them.");
  }
  const plan = {
    options: { ...options },
    expected: { task: impliedTask(options) },
    splitsRows: true,
    source: typeof data === "function" ? data : filledBatchOf(data),
  };
  const cells = typeof plan.source === "function" ? undefined : cellCount(plan.source);
  return runJob({ ...plan.options, cells }, async (job) => {
    const { rows, ...head } = await buildDataset(job, plan);
    const { file, columns } = await job.call("saveDataset", { head: encodeHead(head) });
    return createDataset(file, head.schema, rows, columns);
  });
}

/** Opens and checks what `Dataset.save` wrote. */
export async function loadDataset(source: Source): Promise<Dataset> {
  const bytes = await readSource(source, "INVALID_DATA");
  // The dataset keeps the bytes, so it copies those that the caller could still change.
  const isCallers = bytesInMemory(source) !== undefined;
  const file = isCallers ? new Uint8Array(bytes) : bytes;
  if (file.length === 0) throw new CoppiceError("INVALID_DATA", "The dataset file is empty.");
  return runJob({ cells: file.length }, async (job) => {
    const { head, target, columns } = await open(job, file, true);
    return createDataset(file, head.schema, target.length, columns);
  });
}
