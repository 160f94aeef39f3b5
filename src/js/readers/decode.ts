// From a source's chunks to pieces of text.

import { CoppiceError, show } from "../core/errors.js";
import type { OpenSource } from "../core/source-stream.js";
import { checkBytes } from "./table/limits.js";

/** The rows of a piece are all in memory at once, so a larger one raises the peak. */
const PIECE = 1 << 15;

export const notText = (encoding = "UTF-8", cause?: unknown): CoppiceError =>
  new CoppiceError(
    "INVALID_DATA",
    `The file is not ${encoding} text. Name its encoding with the option "encoding", such as "windows-1252" ` +
      `(Excel's plain CSV) or "utf-16le" (its Unicode text).`,
    { cause, option: "encoding" },
  );

/** Decodes the next bytes of a file. A call without bytes ends the file. */
type Decode = (bytes?: Uint8Array) => string;

export function createDecoder(encoding?: string): Decode {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const message = `The option "encoding" must be one that TextDecoder knows, not ${show(encoding)}.`;
    throw new CoppiceError("INVALID_OPTION", message, { cause, option: "encoding" });
  }
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      throw notText(encoding, cause);
    }
  };
}

/** The source's text in small pieces. Every line, the last one too, ends in `\n` alone. A caller that keeps no rows needs no limit. */
export async function* readText(
  source: OpenSource,
  decode: Decode,
  onRead: (done: number) => void,
  { hasLimit = true } = {},
): AsyncGenerator<string> {
  let done = 0;
  let afterReturn = false;
  for await (const chunk of source.chunks()) {
    for (let at = 0; at < chunk.length; at += PIECE) {
      const piece = typeof chunk === "string" ? chunk.slice(at, at + PIECE) : chunk.subarray(at, at + PIECE);
      done += piece.length;
      if (hasLimit) checkBytes(done);
      const text = typeof piece === "string" ? piece : decode(piece);
      onRead(done);
      if (text === "") continue;
      yield (afterReturn && text[0] === "\n" ? text.slice(1) : text).replace(/\r\n?/g, "\n");
      afterReturn = text.endsWith("\r");
    }
  }
  yield `${decode()}\n`;
}
