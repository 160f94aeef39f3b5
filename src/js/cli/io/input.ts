// Reads tables and models from files, pipes and standard input.

import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { ReadableStream as WebStream } from "node:stream/web";
import type { ImportOptions } from "../../convert/import-model.js";
import { CoppiceError } from "../../core/errors.js";
import { MAX_FILE_BYTES } from "../../core/limits.js";
import { opening } from "../../core/sniff.js";
import type { Frame } from "../../core/types.js";
import { readTable } from "../../entries/files.js";
import { loadModel, type TopicModel, type TreeModel } from "../../entries/index.js";
import { importModel } from "../../entries/interop.js";
import { checkBytes } from "../../readers/table/limits.js";
import type { TableOptions } from "../../readers/table/options.js";
import { BAD_DATA, cannot, Failure, refuseUsage } from "../failure.js";
import { READING_FLAGS } from "../flags/commands.js";
import { pick, type Values } from "../flags/parse.js";
import { about } from "../messages.js";
import type { Terminal } from "./terminal.js";

export interface Input {
  chunks: AsyncIterable<Uint8Array>;
  /** In bytes, or 0 for a pipe. */
  size: number;
}

let hasReadStandardInput = false;

export async function openInput(path: string): Promise<Input> {
  if (path === "-") {
    if (hasReadStandardInput)
      refuseUsage("Standard input can be read only once, so give - for one file only.");
    hasReadStandardInput = true;
    return { chunks: process.stdin, size: 0 };
  }
  const file = await open(path).catch((error) => Promise.reject(cannot(`read ${path}`, error)));
  const status = await file.stat();
  if (!status.isDirectory()) return { chunks: file.createReadStream(), size: status.size };
  await file.close();
  throw cannot(`read ${path}`, { code: "EISDIR" });
}

/** It reads no more than is asked of it, where `Readable.toWeb` would queue a whole file. */
export const webStream = (chunks: Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>) =>
  WebStream.from(chunks) as ReadableStream<Uint8Array | string>;

/** The flags for reading a file. A tab is hard to type in a shell, so it has two other spellings. */
export function readingOptions(values: Values): TableOptions {
  const options = pick(values, READING_FLAGS);
  return /^(?:\\t|tab)$/.test(options.delimiter ?? "") ? { ...options, delimiter: "\t" } : options;
}

/** A `sheet` of digits is the sheet of that name, such as 2024, or else a place in the workbook. */
export async function readChunks(
  chunks: Parameters<typeof webStream>[0],
  options: TableOptions,
): Promise<Frame> {
  if (!/^[1-9]\d*$/.test(String(options.sheet))) return readTable(webStream(chunks), options);
  const bytes = await buffer(webStream(chunks) as WebStream);
  return readTable(bytes, options).catch((error) => {
    if (!(error instanceof CoppiceError && error.code === "INVALID_OPTION" && error.option === "sheet"))
      throw error;
    return readTable(bytes, { ...options, sheet: Number(options.sheet) });
  });
}

export async function readTableFile(path: string, options: TableOptions, terminal: Terminal): Promise<Frame> {
  const { chunks, size } = await openInput(path);
  const draw = terminal.progress();
  return about(path, () => {
    checkBytes(size);
    return readChunks(chunks, { ...options, onProgress: (step) => draw({ ...step, total: size }) });
  });
}

/** Opens a model of ours, of XGBoost or of LightGBM. */
export async function readModelFile(path: string, options?: ImportOptions): Promise<TreeModel | TopicModel> {
  const { chunks, size } = await openInput(path);
  // A table that was named in the model's place must not be read whole.
  if (size > MAX_FILE_BYTES) throw new Failure(BAD_DATA, `${path} is too large to be a model.`);
  const bytes = await buffer(chunks).catch((error) => Promise.reject(cannot(`read ${path}`, error)));
  return about(path, () =>
    opening(bytes).startsWith("COPPICE") ? loadModel(bytes) : importModel(bytes, options),
  );
}
