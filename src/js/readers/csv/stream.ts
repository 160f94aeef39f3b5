// A CSV file of any length as batches of records, with every row and cell as it came.

import type { Pacer } from "../../core/pacing.js";
import { notText } from "../decode.js";
import type { CsvOptions } from "../table/options.js";
import type { Records } from "../table/rows.js";
import { findDelimiter } from "./delimiter.js";
import { type Dialect, RecordReader } from "./records.js";

const SAMPLE_CHARACTERS = 1 << 16;
const SAMPLE_LINES = 10;
const LONGEST_SAMPLE = 1 << 18;

export interface CsvStream {
  dialect: Dialect;
  /** The file's `sep=` line, or an empty string. */
  hint: string;
  /** Titles, the header and blank rows are among them. `DataRows` picks out the data. */
  batches: AsyncGenerator<Records<string[]>>;
}

/**
 * Reads the start of the file, from its first line that is not empty, whose number is `line`. The `sample`
 * does not depend on how the source is cut into chunks, so neither does the delimiter that is found in it.
 */
async function readStart(
  pieces: AsyncIterator<string>,
  pacer: Pacer,
): Promise<{ text: string; line: number; sample: string }> {
  let [text, line, breaks] = ["", 1, 0];
  while (text.length <= SAMPLE_CHARACTERS || (breaks < SAMPLE_LINES && text.length <= LONGEST_SAMPLE)) {
    const next = await pieces.next();
    if (next.done) break;
    const piece: string = text === "" ? next.value.replace(/^[\n\uFEFF]+/, "") : next.value;
    line += next.value.slice(0, next.value.length - piece.length).split("\n").length - 1;
    breaks += piece.split("\n", SAMPLE_LINES + 1).length - 1;
    text += piece;
    if (pacer.isDue) await pacer.pause();
  }
  let end = 0;
  for (let i = 0; i < SAMPLE_LINES; i++) end = text.indexOf("\n", end) + 1 || end;
  const sample = text.slice(0, Math.min(Math.max(end, SAMPLE_CHARACTERS), LONGEST_SAMPLE));
  return { text, line, sample: sample.includes("\n") ? sample : `${sample}\n` };
}

/** Finds the dialect from the first of `pieces`, which `readText` gives. */
export async function openCsv(
  pieces: AsyncIterator<string>,
  options: CsvOptions,
  pacer: Pacer,
): Promise<CsvStream> {
  const { text, line, sample } = await readStart(pieces, pacer);
  // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside every letter.
  if (/\0[^\0]\0[^\0]\0/.test(text.slice(0, 100))) throw notText(options.encoding);
  const [hint = "", hinted] = /^"?sep=([^"\n])"?[,;\t]*\n/i.exec(text) ?? [];
  const delimiter = options.delimiter ?? hinted ?? findDelimiter(sample, options.escape);
  const dialect = { delimiter, escape: options.escape };
  const reader = new RecordReader(dialect, line + (hint ? 1 : 0));
  async function* batches(): CsvStream["batches"] {
    yield reader.push(text.slice(hint.length));
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      if (pacer.isDue) await pacer.pause();
      yield reader.push(next.value);
    }
    yield reader.end();
  }
  return { dialect, hint, batches: batches() };
}
