// A quick count of lines, to refuse a file of too many rows or cells before they are stored.

import type { CsvSource } from "./input.js";
import type { CsvOptions } from "./options.js";
import type { Pace } from "./pace.js";
import type { RawTable } from "./raw-table.js";

const PIECE = 1 << 18;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const DELETE = 127;

type Whole = string | Uint8Array | Blob;

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

async function pieceOf(source: Whole, at: number): Promise<Uint8Array> {
  if (typeof source === "string") return utf8(source.slice(at, at + PIECE));
  if (source instanceof Uint8Array) return source.subarray(at, at + PIECE);
  // Whatever keeps a file from being read is reported by the real reading.
  return new Uint8Array(
    await source
      .slice(at, at + PIECE)
      .arrayBuffer()
      .catch(() => new ArrayBuffer(0)),
  );
}

/** Counts the lines that are surely rows: neither blank, above the body, nor the header again. */
class RowCounter {
  #line = 1;
  #rows = 0;
  #previous = LINE_FEED;
  readonly #firstLine: number;
  readonly #header: Uint8Array;
  readonly #separator: number;

  constructor({ header, bodyLine }: RawTable, delimiter: string) {
    this.#firstLine = bodyLine;
    this.#header = utf8(header && header.length > 1 ? header.join(delimiter) : "\n");
    this.#separator = delimiter.charCodeAt(0);
  }

  #isHeader(bytes: Uint8Array, at: number): boolean {
    return this.#header.every((byte, offset) => (bytes[at + offset] ?? byte) === byte);
  }

  /** Gives the rows so far. */
  add(bytes: Uint8Array): number {
    const [firstLine, separator, headerStart] = [this.#firstLine, this.#separator, this.#header[0]];
    let [line, rows, previous] = [this.#line, this.#rows, this.#previous];
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === RETURN || (byte === LINE_FEED && previous !== RETURN)) line++;
      else if (previous === LINE_FEED || previous === RETURN) {
        const hasCell = byte > SPACE && byte < DELETE && byte !== separator;
        if (hasCell && line >= firstLine && !(byte === headerStart && this.#isHeader(bytes, at))) rows++;
      }
      previous = byte;
    }
    this.#line = line;
    this.#rows = rows;
    this.#previous = previous;
    return rows;
  }
}

/**
 * Looks only at UTF-8 that can be read twice, and whose first rows, of `rowLength` characters each,
 * suggest that it is near a limit. It stops at a quote, which may hold line ends.
 */
export async function checkLineCount(
  given: CsvSource,
  { encoding, delimiter, rowLength }: CsvOptions & { delimiter: string; rowLength: number },
  table: RawTable,
  pace: Pace,
): Promise<void> {
  const source = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
  if (encoding || !(typeof source === "string" || source instanceof Uint8Array || source instanceof Blob))
    return;
  const size = source instanceof Blob ? source.size : source.length;
  if ((1.5 * size) / rowLength <= table.mostRows) return;
  const counter = new RowCounter(table, delimiter);
  for (let at = 0; at < size; at += PIECE) {
    const bytes = await pieceOf(source, at);
    if (bytes.includes(QUOTE)) return;
    table.checkLength(counter.add(bytes));
    if (pace.due) await pace.rest();
  }
}
