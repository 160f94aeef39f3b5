import { CoppiceError, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import { Pacer } from "../../core/pacing.js";
import { openSource, type StreamSource } from "../../core/source-stream.js";
import type { Frame } from "../../core/types.js";
import type { RawColumn } from "../../frame/stored/raw-column.js";
import { buildFrame } from "../../schema/frames/build.js";
import { isBlank } from "../../schema/read/cells.js";
import { ReadingProgress } from "../progress.js";
import { createDecoder, notText, readText } from "./decode.js";
import { findDelimiter, SAMPLE_ROWS } from "./layout.js";
import { type CsvOptions, checkCsvOptions } from "./options.js";
import { type FilePosition, RawTable } from "./raw-table.js";
import { RecordReader } from "./records.js";
import { endsInTotals } from "./totals.js";

/** How long the caller's thread works before the page gets a turn. */
const SLICE_SECONDS = 0.016;
const SAMPLE_CHARACTERS = 1 << 16;
const SAMPLE_LINES = 10;
const LONGEST_SAMPLE = 1 << 18;
const OTHER_FORMATS: [start: RegExp, name: string][] = [
  [/^\s*<(?:!doctype html|html[\s>]|\?xml)/i, "a web page or XML"],
  [/^\s*(?:\[\s*)?\{\s*"/, "JSON"],
];

interface ParsedFile {
  table: RawTable;
  delimiter: string;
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

/**
 * One pass over the file. Given a `position` that is kept up to date as `pieces` are read, the table stops
 * storing rows once it expects too many. If they fit after all, the result is `undefined`.
 */
async function readTable(
  pieces: AsyncIterator<string>,
  options: CsvOptions,
  pacer: Pacer,
  position?: FilePosition,
): Promise<ParsedFile | undefined> {
  const { text, line, sample } = await readStart(pieces, pacer);
  // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside every letter.
  if (/\0[^\0]\0[^\0]\0/.test(text.slice(0, 100))) throw notText(options.encoding);
  const other = OTHER_FORMATS.find(([start]) => start.test(text.slice(0, 100)));
  if (other) throw new CoppiceError("INVALID_DATA", `The file looks like ${other[1]}, not CSV.`);
  const [hint = "", hinted] = /^"?sep=([^"\n])"?[,;\t]*\n/i.exec(text) ?? [];
  const delimiter = options.delimiter ?? hinted ?? findDelimiter(sample);
  const reader = new RecordReader(delimiter, line + (hint ? 1 : 0));

  const first = reader.push(text.slice(hint.length));
  let ended = false;
  const more = async () => {
    const next = await pieces.next();
    ended = next.done === true;
    if (pacer.isDue) await pacer.pause();
    return next.done ? reader.end() : reader.push(next.value);
  };
  while (!ended && first.rows.length < SAMPLE_ROWS) {
    const { rows, lines } = await more();
    [first.rows, first.lines] = [first.rows.concat(rows), first.lines.concat(lines)];
  }
  const top = Math.max(
    0,
    first.rows.findIndex((row) => !row.every(isBlank)),
  );
  const table = new RawTable({ rows: first.rows.slice(0, top + SAMPLE_ROWS), lines: first.lines }, options);
  checkTypedNames(table, options);
  await table.append(first, pacer, position);
  while (!ended) await table.append(await more(), pacer, position);
  return table.onlyCounts ? undefined : { table, delimiter };
}

/**
 * Storing rows up to a limit takes gigabytes, which could end the process before the file is refused.
 * So where a source can be read twice, the first pass may give up storing them and only count.
 */
async function parseSource(
  source: StreamSource,
  options: CsvOptions,
  pacer: Pacer,
  progress: ReadingProgress,
): Promise<ParsedFile> {
  const decode = createDecoder(options.encoding);
  const file = await openSource("readCsv", source, options.signal);
  for (let mayOnlyCount = file.repeatable; ; mayOnlyCount = false) {
    const position = { done: 0, size: file.size };
    const pieces = readText(file, decode, (done) => {
      position.done = done;
      progress.update(done, file.size);
    });
    try {
      const parsed = await readTable(pieces, options, pacer, mayOnlyCount ? position : undefined);
      if (parsed) return parsed;
    } finally {
      await pieces.return(undefined);
    }
  }
}

function checkTypedNames({ columns }: RawTable, { types = {} }: CsvOptions): void {
  const names = new Set(columns.map(({ name }) => name));
  const column = Object.keys(types).find((name) => !names.has(name));
  if (column === undefined) return;
  const message = `The option "types" names the column ${show(column)}, which the file does not have.${suggestion(column, names)}`;
  throw new CoppiceError("INVALID_OPTION", message, { column, option: "types" });
}

/**
 * Leaves out the empty, unnamed columns that trailing separators make, and warns of names that were made up.
 */
function realColumns({ columns, header, warnings }: RawTable): RawColumn[] {
  return columns.filter((raw, index) => {
    const given = header?.[index];
    if (given === raw.name) return true;
    const mayBeLeftOut = !given && (header || index === columns.length - 1);
    if (
      mayBeLeftOut &&
      !raw.hasNumbers &&
      raw.texts.length === raw.texts.distinct.length &&
      raw.texts.distinct.every(isBlank)
    )
      return false;
    if (header) {
      const message = `Column ${show(raw.name)} ${given ? `was named ${show(given)}, like an earlier one` : "had no name"}.`;
      warnings.push({ code: "COLUMN_RENAMED", message, column: raw.name });
    }
    return true;
  });
}

/** Reads a CSV file as people save it, and infers each column's type. A string is the content, not a path. */
export async function readCsv(source: StreamSource, options: CsvOptions = {}): Promise<Frame> {
  checkCsvOptions(options);
  options.signal?.throwIfAborted();
  const pacer = new Pacer(SLICE_SECONDS, options.signal);
  const progress = new ReadingProgress(options);
  const { table, delimiter } = await parseSource(source, options, pacer, progress);

  const { warnings } = table;
  const rows = (await endsInTotals(table, pacer)) ? table.length - 1 : table.length;
  if (rows < table.length) {
    warnings.push({
      code: "TOTALS_ROW",
      message: `Skipped line ${table.lines.lineOf(rows)}, which adds up the rows above it.`,
    });
  }
  if (rows === 0) {
    const name = show(table.columns[0].name);
    const hint = table.columns.length === 1 ? ` If ${name} is a path, pass the file's content or a URL.` : "";
    throw new CoppiceError("INVALID_DATA", `The file has a header and no rows.${hint}`);
  }
  const file = { columns: realColumns(table), rows, warnings, delimiter, lineOf: table.lines.lineOf };
  const frame = await buildFrame(file, options, pacer);
  progress.finish();
  return frame;
}
