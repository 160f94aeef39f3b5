// Cuts a CSV file into records. Unlike a parser it keeps each cell's quotes and spaces, so it can be written back.

import type { Dialect } from "./cells.js";

export interface RawRecord {
  /** The line on which it begins, from 1. */
  line: number;
  cells: string[];
  /** What ends it, which is nothing at the end of the text. */
  end: string;
}

const LINE_END = /\r\n?|\n/g;

/** Matches a cell, and then the separator or the line end after it. An open quote runs to the end of the text. */
function cellPattern({ separator, escapes }: Dialect): RegExp {
  const mark = separator?.replace(/\W/g, "\\$&") ?? "(?!)";
  const escaped = escapes ? String.raw`\\(?:\r\n|[^]|$)` : "(?!)";
  const [inside, outside] = escapes
    ? [String.raw`[^"\\]`, String.raw`[^\r\n\\]`]
    : ['[^"]', String.raw`[^\r\n]`];
  const quoted = `"${inside}*(?:(?:""|${escaped})${inside}*)*(?:"|$)`;
  return new RegExp(
    String.raw`((?:${quoted})?${outside}*?(?:${escaped}${outside}*?)*?)(?:(${mark})|(\r\n?|\n|$))`,
    "y",
  );
}

export function* recordsIn(text: string, dialect: Dialect, firstLine = 1): Generator<RawRecord> {
  const pattern = cellPattern(dialect);
  for (let line = firstLine; pattern.lastIndex < text.length; line++) {
    const record: RawRecord = { line, cells: [], end: "" };
    for (let isOpen = true; isOpen; ) {
      const [, cell, separator, end = ""] = pattern.exec(text) as RegExpExecArray;
      record.cells.push(cell);
      record.end = end;
      line += cell.match(LINE_END)?.length ?? 0;
      isOpen = separator !== undefined;
    }
    yield record;
  }
}

const PIECE_BYTES = 1 << 17;

/** A whole file's records, a batch at a time. */
export async function* recordsOf(
  file: Blob,
  dialect: Dialect,
  encoding?: string,
): AsyncGenerator<RawRecord[]> {
  const decoder = new TextDecoder(encoding);
  let [rest, line] = ["", 1];
  for (let at = 0; at < file.size; at += PIECE_BYTES) {
    const stream = at + PIECE_BYTES < file.size;
    const text = rest + decoder.decode(await file.slice(at, at + PIECE_BYTES).arrayBuffer(), { stream });
    const records = [...recordsIn(text, dialect, line)];
    // The last record may go on in the next piece.
    const last = stream ? records.pop() : undefined;
    if (last) [rest, line] = [last.cells.join(dialect.separator) + last.end, last.line];
    yield records;
  }
}
