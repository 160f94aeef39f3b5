// The one instance of the prediction binary, and the decoded models that it holds.
// Models own their bytes, so whatever is dropped from here is decoded again on its next use.

import { CoppiceError, type ErrorCode } from "../core/errors.js";
import { predictModule } from "../runtime/assets/predict-module.js";

/** The address of the `Header` in `wasm/predict/mailbox.rs`, which says where the reply is. */
type HeaderAddress = number;

/** The exports of `src/wasm/predict`. A flag is 0 or 1. */
interface Exports {
  memory: WebAssembly.Memory;
  add_input(bytes: number): number;
  read_file(): HeaderAddress;
  write_file(): HeaderAddress;
  open_trees(features: number): HeaderAddress;
  score_row(handle: number, linked: number): void;
  score_block(handle: number, rows: number, matrices: number, absent: number, linked: number): HeaderAddress;
  explain_row(handle: number, output: number): HeaderAddress;
  link_margins(handle: number): HeaderAddress;
  open_topics(words: number): HeaderAddress;
  infer_document(handle: number, iterations: number): HeaderAddress;
  close_model(handle: number): void;
}

interface Opened {
  handle: number;
}

/** The exports that reply in JSON, and what they reply. */
interface Replies {
  /** For each tag that was asked for, where its section is in the file. An absent one is empty. */
  read_file: { start: number; end: number }[];
  /** `score_row` reads a row's features at `rowAddress`, and writes its outputs after them. */
  open_trees: Opened & { rowAddress: number; outputs: number; treeCount: number };
  open_topics: Opened;
}

/** The exports that reply with a file, or with the bytes of a `Float64Array`. */
type RepliesInBytes = "write_file" | "score_block" | "explain_row" | "link_margins" | "infer_document";

const CACHE_BYTES = 32 << 20;
/** Kept whatever their size, so that a few large models used in turn do not evict each other. */
const ALWAYS_KEPT = 4;
/** What a model counts for at least, which bounds how many there are. */
const LEAST_BYTES = 128 << 10;

/** A decoded model. It does not refer to the model's bytes, so the cache keeps none alive. */
interface Entry<Reply extends Opened = Opened> {
  opened?: Reply;
  bytes: number;
  lastUse: number;
}

let compiled: WebAssembly.Module;
let instance: Exports | undefined;
let doubles: Float64Array = new Float64Array();
let entries: Entry[] = [];
let clock = 0;

/** After this, everything here is synchronous. */
export async function loadPredictor(): Promise<void> {
  compiled ??= await predictModule();
}

export function predictor(): Exports {
  instance ??= new WebAssembly.Instance(compiled).exports as unknown as Exports;
  return instance;
}

/** The binary's memory, until its next call. A view is emptied when the memory grows. */
export function predictorDoubles(): Float64Array {
  if (doubles.length === 0) doubles = new Float64Array(predictor().memory.buffer);
  return doubles;
}

/** Gives up an instance that trapped, and returns the error to throw. The next call makes a new one. */
export function abandonPredictor(cause: unknown): CoppiceError {
  for (const entry of entries) entry.opened = undefined;
  [instance, entries, doubles] = [undefined, [], new Float64Array()];
  const message = `The predictor stopped, most likely for lack of memory (${cause}).`;
  return new CoppiceError("OUT_OF_MEMORY", message, { cause });
}

function exchange(name: keyof Replies | RepliesInBytes, numbers: number[], inputs: ArrayBufferView[]) {
  try {
    const exports = predictor();
    for (const { buffer, byteOffset, byteLength } of inputs) {
      // An address above 2 GiB arrives as a negative number.
      const address = exports.add_input(byteLength) >>> 0;
      new Uint8Array(exports.memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    }
    const headerAddress = (exports[name] as (...numbers: number[]) => HeaderAddress)(...numbers) >>> 0;
    const [refused, address, bytes] = new Uint32Array(exports.memory.buffer, headerAddress, 3);
    return { refused, reply: exports.memory.buffer.slice(address, address + bytes) };
  } catch (cause) {
    throw abandonPredictor(cause);
  }
}

const fromJson = (reply: ArrayBuffer): unknown => JSON.parse(new TextDecoder().decode(reply));

/** Calls an export with `numbers`, after copying `inputs` in. Returns a copy of its reply. */
export function askForBytes<Name extends keyof Replies | RepliesInBytes>(
  name: Name,
  numbers: Parameters<Exports[Name]>,
  inputs: ArrayBufferView[],
): ArrayBuffer {
  const { refused, reply } = exchange(name, numbers, inputs);
  if (!refused) return reply;
  const { code, message } = fromJson(reply) as { code: ErrorCode; message: string };
  throw new CoppiceError(code, `The model cannot be used: ${message}.`);
}

export const ask = <Name extends keyof Replies>(
  name: Name,
  numbers: Parameters<Exports[Name]>,
  inputs: ArrayBufferView[],
) => fromJson(askForBytes(name, numbers, inputs)) as Replies[Name];

function makeRoom(bytes: number): void {
  entries.sort((a, b) => b.lastUse - a.lastUse);
  let total = bytes;
  entries = entries.filter((entry, index) => {
    total += entry.bytes;
    if (total <= CACHE_BYTES || index + 1 < ALWAYS_KEPT) return true;
    predictor().close_model((entry.opened as Opened).handle);
    entry.opened = undefined;
    return false;
  });
}

/**
 * Returns a function that makes sure that a model is decoded, and gives what `open` replied. That reply holds
 * until another model is used. `bytes` estimates the decoded size.
 */
export function resident<Reply extends Opened>(bytes: number, open: () => Reply): () => Reply {
  const entry: Entry<Reply> = { bytes: bytes + LEAST_BYTES, lastUse: 0 };
  return () => {
    entry.lastUse = ++clock;
    if (!entry.opened) {
      makeRoom(entry.bytes);
      entry.opened = open();
      entries.push(entry);
    }
    return entry.opened;
  };
}
