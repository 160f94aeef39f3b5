// Reads a data file in chunks, so that it need not fit in memory.

import { CoppiceError, show } from "./errors.js";
import { checkStatus } from "./fetch.js";
import { openUrl } from "./read-url.js";
import { isUrl } from "./realm.js";
import { bytesInMemory, isReadable, unreadable } from "./source.js";
import type { Source } from "./types.js";

type Chunk = Uint8Array | string;

/** A string is the content, not a path. */
export type StreamSource = string | Source | ReadableStream<Uint8Array | string>;

export interface OpenSource {
  /** In bytes, or in characters for a string; 0 where it is not known. */
  size: number;
  /** Whether `chunks` may be called again, to read from the start. */
  repeatable: boolean;
  chunks(): Iterable<Chunk> | AsyncIterable<Chunk>;
}

async function* chunksOf(stream: ReadableStream<Chunk>, signal?: AbortSignal): AsyncGenerator<Chunk> {
  if (stream.locked) throw new CoppiceError("INVALID_DATA", "The stream or response has already been read.");
  const reader = stream.getReader();
  // Cancelling also ends a read that is stalled. It fails only for a stream whose error is reported below.
  const cancel = (): void => void reader.cancel().catch(() => {});
  signal?.addEventListener("abort", cancel);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { done, value } = await reader.read();
      signal?.throwIfAborted();
      if (done) return;
      if (typeof value !== "string" && !ArrayBuffer.isView(value)) throw new Error(`it gave ${show(value)}`);
      yield value;
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw unreadable(stream, "INVALID_DATA", cause);
  } finally {
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}

const isStream = (value: unknown): value is ReadableStream<Chunk> =>
  typeof (value as Partial<ReadableStream> | null)?.getReader === "function";

const openWhole = (whole: Chunk): OpenSource => ({
  size: whole.length,
  repeatable: true,
  chunks: () => [whole],
});

async function openBody(source: URL | Response | Blob, signal?: AbortSignal): Promise<OpenSource> {
  try {
    const file = isUrl(source) ? await openUrl(source, signal) : source;
    if ("stream" in file)
      return { size: file.size, repeatable: true, chunks: () => chunksOf(file.stream(), signal) };
    checkStatus(file);
    // jsdom's files and node-fetch's responses have no web stream.
    if (!isStream(file.body)) return openWhole(new Uint8Array(await file.arrayBuffer()));
    const { headers, body } = file;
    // The length of a compressed response is not that of its content.
    const size = headers.has("content-encoding") ? 0 : Number(headers.get("content-length")) || 0;
    return { size, repeatable: false, chunks: () => chunksOf(body, signal) };
  } catch (cause) {
    signal?.throwIfAborted();
    throw unreadable(source, "INVALID_DATA", cause);
  }
}

/** `owner` is the function that was given the source, for messages. An abort cancels the stream. */
export async function openSource(
  owner: string,
  source: StreamSource,
  signal?: AbortSignal,
): Promise<OpenSource> {
  const whole = typeof source === "string" ? source : bytesInMemory(source);
  if (whole !== undefined) return openWhole(whole);
  if (isReadable(source, "INVALID_DATA")) return openBody(source, signal);
  if (isStream(source)) return { size: 0, repeatable: false, chunks: () => chunksOf(source, signal) };
  const expected = "text, bytes, a File, a Response, a URL or a ReadableStream";
  throw new CoppiceError("INVALID_DATA", `${owner} takes ${expected}, not ${show(source)}.`);
}
