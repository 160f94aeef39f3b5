// A quick count of lines, to refuse a file of too many rows or cells before they are stored.

import type { CsvSource } from "./input.js";
import { NO_DELIMITER } from "./layout.js";
import type { CsvOptions } from "./options.js";
import type { Pace } from "./pace.js";
import type { RawTable } from "./raw-table.js";

const PIECE = 1 << 18;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const DELETE = 127;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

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

/** Counts the lines that are surely rows: not blank, above the body, inside quotes, or the header again. */
class RowCounter {
  #line = 1;
  #rows = 0;
  #previous = LINE_FEED;
  #isQuoted = false;
  readonly #firstLine: number;
  readonly #header: Uint8Array;
  readonly #separator: number;

  constructor({ header, bodyLine }: RawTable, delimiter: string) {
    this.#firstLine = bodyLine;
    this.#header = utf8(header && header.length > 1 ? header.join(delimiter).replaceAll('"', "") : "\n");
    this.#separator = delimiter.charCodeAt(0);
  }

  #isHeader(bytes: Uint8Array, start: number): boolean {
    let at = start;
    return this.#header.every((byte) => {
      while (bytes[at] === QUOTE) at++;
      return (bytes[at++] ?? byte) === byte;
    });
  }

  #startsRow(bytes: Uint8Array, at: number): boolean {
    const first = bytes[at] === QUOTE ? (bytes[at + 1] ?? SPACE) : bytes[at];
    if (first <= SPACE || first >= DELETE || first === QUOTE || first === this.#separator) return false;
    return first !== this.#header[0] || !this.#isHeader(bytes, at);
  }

  /** Gives the rows so far. */
  add(bytes: Uint8Array): number {
    const [firstLine, separator] = [this.#firstLine, this.#separator];
    let [line, rows, previous, isQuoted] = [this.#line, this.#rows, this.#previous, this.#isQuoted];
    for (let at = 0; at < bytes.length; at++) {
      let byte = bytes[at];
      const startsLine = previous === LINE_FEED || previous === RETURN;
      if (byte === RETURN || (byte === LINE_FEED && previous !== RETURN)) line++;
      else if (startsLine && !isQuoted && line >= firstLine && this.#startsRow(bytes, at)) rows++;
      if (byte === QUOTE) {
        // A doubled quote closes and opens again. One within a bare cell, as in 5" pipe, is a letter.
        if (isQuoted || startsLine || previous === separator || previous === QUOTE) isQuoted = !isQuoted;
        else byte = DELETE;
      }
      previous = byte;
    }
    [this.#line, this.#rows, this.#previous, this.#isQuoted] = [line, rows, previous, isQuoted];
    return rows;
  }
}

/**
 * Looks only at UTF-8 that can be read twice, and whose first rows, of `rowLength` characters each,
 * suggest that it is near a limit.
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
  const followsQuotes = delimiter === NO_DELIMITER || utf8(delimiter).length === 1;
  const counter = new RowCounter(table, delimiter);
  for (let at = 0; at < size; at += PIECE) {
    const bytes = await pieceOf(source, at);
    if (!followsQuotes && bytes.includes(QUOTE)) return;
    const hasMark = at === 0 && BYTE_ORDER_MARK.every((byte, place) => bytes[place] === byte);
    table.checkLength(counter.add(hasMark ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes));
    if (pace.due) await pace.rest();
  }
}
