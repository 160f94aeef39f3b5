// Reads a source whole. `source-stream.ts` reads one in chunks; it is apart so that the predictor need not
// load it.

import { CoppiceError, type ErrorCode, show } from "./errors.js";
import { checkStatus } from "./fetch.js";
import { readUrl } from "./read-url.js";
import { hasTag, isUrl } from "./realm.js";
import type { Source } from "./types.js";

/** A view of a source that is in memory. */
export function bytesInMemory(source: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const isBuffer = hasTag(source, "ArrayBuffer") || hasTag(source, "SharedArrayBuffer");
  return isBuffer ? new Uint8Array(source as ArrayBuffer) : undefined;
}

/** Whether this is a URL, or can be read as a Blob or a Response is. Other libraries have classes of their own. */
export function isReadable(source: unknown, code: ErrorCode): source is URL | Blob | Response {
  if (isUrl(source) || typeof (source as Partial<Blob> | null)?.arrayBuffer === "function") return true;
  if (!hasTag(source, "File") && !hasTag(source, "Blob")) return false;
  throw new CoppiceError(
    code,
    "The file has no arrayBuffer method, as in older jsdom. Pass its bytes instead.",
  );
}

/** The error for a source whose reading failed with `cause`. */
export function unreadable(source: object, code: ErrorCode, cause: unknown): CoppiceError {
  const name = isUrl(source) ? source.href : (source as Partial<Response>).url || "the file";
  return new CoppiceError(code, `Could not read ${name} (${cause}).`, { cause });
}

/** The bytes of a source, which may be the caller's own. A failure has the given `code`. */
export async function readSource(source: Source, code: ErrorCode): Promise<Uint8Array> {
  const bytes = bytesInMemory(source);
  if (bytes) return bytes;
  const shape = (source ?? {}) as Partial<Response & Promise<unknown>>;
  if (!isReadable(source, code)) {
    const advice =
      typeof source === "string" ? " Wrap an address in new URL()." : shape.then ? " Await it." : "";
    const expected = "a Uint8Array, an ArrayBuffer, a Blob, a Response or a URL";
    throw new CoppiceError(code, `The source must be ${expected}, not ${show(source)}.${advice}`);
  }
  try {
    if (isUrl(source)) return await readUrl(source);
    checkStatus(shape);
    return new Uint8Array(await (source as Blob).arrayBuffer());
  } catch (cause) {
    throw unreadable(source, code, cause);
  }
}
