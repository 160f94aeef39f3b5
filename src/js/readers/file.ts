// Opens a table's file, and makes a frame of what a reader finds in it.

import { CoppiceError } from "../core/errors.js";
import { Pacer } from "../core/pacing.js";
import { type OpenSource, openSource, type StreamSource } from "../core/source-stream.js";
import type { Frame } from "../core/types.js";
import { createDecoder } from "./decode.js";
import { type Format, findFormat, refuseCompound } from "./formats.js";
import { ReadingProgress } from "./progress.js";
import { finishTable, type StoredTable } from "./table/finish.js";
import { checkBytes } from "./table/limits.js";
import type { TableOptions } from "./table/options.js";
import type { WholeFile } from "./table/rows.js";

/** How long the caller's thread works before the page gets a turn. */
const SLICE_SECONDS = 0.016;
const START_BYTES = 1024;

export interface OpenFile {
  format: Exclude<Format, "compound">;
  source: OpenSource;
  pacer: Pacer;
  progress: ReadingProgress;
}

type Chunk = Uint8Array | string;

async function* inOrder(first: Chunk[], rest: Iterable<Chunk> | AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  yield* first;
  yield* rest;
}

/** Gathers a file that cannot be read as it arrives. Its arrival is the first half of the progress. */
export async function readWhole({ source, pacer, progress }: Omit<OpenFile, "format">): Promise<WholeFile> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.chunks()) {
    if (typeof chunk === "string")
      throw new CoppiceError("INVALID_DATA", "The file is binary, but was passed as text. Pass its bytes.");
    chunks.push(chunk);
    size += chunk.length;
    checkBytes(size);
    progress.update(Math.floor(size / 2), source.size);
    await pacer.yieldIfDue();
  }
  const bytes = chunks.length === 1 ? chunks[0] : new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks.length === 1 ? [] : chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  const onProgress = (share: number): void => progress.update(Math.floor((size * (1 + share)) / 2), size);
  // A plain view, since a Node Buffer's `slice` makes no copy.
  return { bytes: new Uint8Array(bytes.buffer, bytes.byteOffset, size), pacer, onProgress };
}

function formatOf(first: Chunk[], encoding?: string): Format {
  const decoder = new TextDecoder(encoding);
  let [signature, text] = ["", ""];
  for (const chunk of first) {
    const start = chunk.slice(0, START_BYTES);
    signature += typeof start === "string" ? start : String.fromCharCode(...start);
    text += typeof start === "string" ? start : decoder.decode(start, { stream: true });
  }
  return findFormat(signature, text.slice(0, START_BYTES));
}

/** Calls `use` with the file and its format. However that ends, a stream is then released. */
export async function withFile<T>(
  owner: string,
  given: StreamSource,
  options: TableOptions,
  use: (file: OpenFile) => Promise<T>,
): Promise<T> {
  options.signal?.throwIfAborted();
  createDecoder(options.encoding);
  const [pacer, progress] = [new Pacer(SLICE_SECONDS, options.signal), new ReadingProgress(options)];
  const opened = await openSource(owner, given, options.signal);
  checkBytes(opened.size);
  const rest = inOrder([], opened.chunks());
  try {
    const first: Chunk[] = [];
    for (let length = 0; length < START_BYTES; length += first[first.length - 1].length) {
      const { done, value } = await rest.next();
      if (done) break;
      first.push(value);
    }
    const format = formatOf(first, options.encoding);
    let passes = 0;
    const source = { ...opened, chunks: () => (passes++ === 0 ? inOrder(first, rest) : opened.chunks()) };
    if (format === "compound") throw refuseCompound((await readWhole({ source, pacer, progress })).bytes);
    return await use({ format, source, pacer, progress });
  } finally {
    await rest.return(undefined);
  }
}

/** `owner` is the function that was given the source, for messages. */
export const readFrame = (
  owner: string,
  source: StreamSource,
  options: TableOptions,
  read: (file: OpenFile) => Promise<StoredTable>,
): Promise<Frame> =>
  withFile(owner, source, options, async (file) => {
    const frame = await finishTable(await read(file), options, file.pacer);
    file.progress.finish();
    return frame;
  });
