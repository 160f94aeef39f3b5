import Papa from "papaparse";
import { CoppiceError } from "../../core/errors.js";
import { MAX_FILE_ROW_LENGTH } from "../../core/limits.js";
import { countOf } from "../characters.js";
import type { Records } from "../table/rows.js";
import { Escapes } from "./escapes.js";

/** Stands in for the separator of a file with one column. */
export const NO_DELIMITER = "\uFFFF";

/** How a file marks its cells. */
export interface Dialect {
  delimiter: string;
  escape?: string;
}

/** The complete rows of `text`. Papa's core parser is the one part of it that streams in every runtime. */
export const parseRows = (text: string, delimiter: string): Papa.ParseResult<string[]> =>
  new Papa.Parser({ delimiter, newline: "\n" }).parse(text, 0, true);

/** Cuts pieces of text into rows. */
export class RecordReader {
  #pending = "";
  /** An unfinished row is parsed again only once it has doubled, which keeps the time linear. */
  #unfinished = 0;
  readonly #escapes?: Escapes;

  constructor(
    private readonly dialect: Dialect,
    private line: number,
  ) {
    if (dialect.escape) this.#escapes = new Escapes(dialect.escape, dialect.delimiter);
  }

  push(text: string): Records<string[]> {
    this.#pending += this.#escapes?.hide(text) ?? text;
    const enough = Math.min(2 * this.#unfinished, MAX_FILE_ROW_LENGTH);
    return this.#pending.length > enough ? this.#parse() : { rows: [], lines: [] };
  }

  end(): Records<string[]> {
    // The file's last line end may have been escaped.
    if (this.#escapes) this.#pending += "\n";
    const records = this.#parse();
    if (this.#pending !== "") throw this.#badQuote(this.line);
    return records;
  }

  #parse(): Records<string[]> {
    const [text, escapes] = [this.#pending, this.#escapes];
    const { data, errors, meta } = parseRows(
      text.slice(0, text.lastIndexOf("\n") + 1),
      this.dialect.delimiter,
    );
    const rows = escapes ? data.map((row) => row.map((cell) => escapes.restore(cell))) : data;
    const oneLineEach = !escapes && countOf(text, "\n", meta.cursor) === rows.length;
    const lines = rows.map((row) => {
      const first = this.line++;
      if (!oneLineEach) for (const cell of row) this.line += countOf(cell, "\n");
      return first;
    });
    if (errors.length > 0) throw this.#badQuote(lines[errors[0].row ?? 0] ?? this.line);
    this.#pending = text.slice(meta.cursor);
    this.#unfinished = this.#pending.length;
    if (this.#unfinished > MAX_FILE_ROW_LENGTH) {
      const message = `The row on line ${this.line} is longer than the limit of ${MAX_FILE_ROW_LENGTH} characters. Is a quote not closed?`;
      throw new CoppiceError("LIMIT_EXCEEDED", message);
    }
    return { rows, lines };
  }

  #badQuote(line: number): CoppiceError {
    const mayEscape = !this.#escapes && this.#pending.includes('\\"');
    const advice = mayEscape
      ? String.raw`The file has a backslash before a quote. If that is how it writes a quote inside a cell, set "escape" to "\\".`
      : "A quoted cell must end with a quote, and a quote inside it is written twice.";
    const message = `The row on line ${line} has a quote that is not closed. ${advice}`;
    return new CoppiceError("INVALID_DATA", message, { option: mayEscape ? "escape" : undefined });
  }
}
