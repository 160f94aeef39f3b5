// Picks the rows of data out of a file's records as they arrive, and checks them against the header.

import { CoppiceError, show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";
import { schemaOf } from "../../schema/frames/build.js";
import { isBlank } from "../../schema/read/cells.js";
import { blankRowsWarning } from "./finish.js";
import { findLayout } from "./layout.js";
import { checkShape } from "./limits.js";
import { findNotes } from "./notes.js";
import type { CsvOptions } from "./options.js";
import type { Records, WrittenRow } from "./rows.js";
import { asText, filled, hasNoValue, isValue, SAMPLE_ROWS, valueShares } from "./sample.js";

/** The last so many rows are held back, since they may turn out to be notes. */
const HELD_ROWS = 100;
/** From so many short rows among the first ones, the file's writer is taken to leave off empty cells. */
const USUALLY_SHORT = 3;

const isBlankRow = (row: WrittenRow): boolean => row.every(isBlank);

export class DataRows<Row extends WrittenRow = WrittenRow> {
  /** The columns' names as written, if there is a header. Like `width`, it is set before any row is given. */
  header?: string[];
  /** The line on which the header starts. */
  headerLine?: number;
  /** In a grid it grows with the widest row. */
  width = 0;
  readonly warnings: Warning[] = [];
  #sample?: Records<Row> = { rows: [], lines: [] };
  #held: Records<Row> = { rows: [], lines: [] };
  /** By the line of a held row, the first of the blank lines just before it. */
  readonly #gaps = new Map<number, number>();
  #gap = 0;
  #given = 0;
  /** The header's row, which may come again further down. */
  #repeatable?: Row;
  /** Rows may stop short of trailing columns that have no name. */
  #leastWidth = 0;
  /** The columns' shares of values, unless short rows are usual. */
  #shares: number[] = [];

  /** In a grid, such as a sheet, each cell has its place, so no row is too long or too short. */
  constructor(
    private readonly options: CsvOptions,
    private readonly isGrid = false,
  ) {}

  /** The rows that have been taken and not yet given. */
  get waiting(): number {
    return this.#held.rows.length;
  }

  /** Takes the file's next records, and gives the next rows of data. */
  push(records: Records<Row>): Records<Row> {
    const sample = this.#sample;
    if (!sample) this.#hold(records, 0);
    else {
      records.rows.forEach((row, at) => {
        if (sample.rows.length === 0 && isBlankRow(row)) return;
        sample.rows.push(row);
        sample.lines.push(records.lines[at]);
      });
      if (sample.rows.length >= SAMPLE_ROWS) this.#start(sample);
    }
    return this.#give(Math.max(0, this.waiting - HELD_ROWS));
  }

  /** Gives the rest. */
  end(): Records<Row> {
    if (this.#sample) this.#start(this.#sample);
    const { rows, lines } = this.#held;
    const texts = rows.map((row) => asText(row, this.isGrid ? this.width : 0));
    const notes = findNotes(
      texts,
      lines.map((line) => this.#gaps.has(line)),
      this.width,
    );
    const rest = this.#give(notes);
    if (this.waiting > 0) this.#skipNote(this.#held.rows[0], this.#held.lines[0]);
    return rest;
  }

  #start({ rows, lines }: Records<Row>): void {
    this.#sample = undefined;
    if (rows.length === 0) throw new CoppiceError("INVALID_DATA", "The file is empty.");
    const first = rows.slice(0, SAMPLE_ROWS);
    const widest = Math.max(...first.map(({ length }) => length));
    checkShape(0, widest);
    const sample = first.map((row) => asText(row, this.isGrid ? widest : 0));
    const like = schemaOf(this.options.like);
    const known = like && new Set(like.columns.map(({ name }) => name));
    const { top, body, names, units } = findLayout(sample, this.options.header, known);
    if (top > 0) {
      const title = show(sample[0].find((cell) => !isBlank(cell)));
      this.#warn(
        "TITLE_ROWS",
        `The table starts on line ${lines[top]}. The title above it, ${title}, was skipped.`,
      );
    }
    if (!names && this.options.header === undefined) {
      const advice = 'If it names them, set "header" to true.';
      this.#warn(
        "NO_HEADER",
        `Line ${lines[top]} looks like data, so the columns are named f0, f1, ... ${advice}`,
      );
    }
    if (units !== undefined) {
      const skipped =
        body > units + 1
          ? `lines ${lines[units]} to ${lines[body - 1]}, which look`
          : `line ${lines[units]}, which looks`;
      this.#warn("UNITS_ROW", `Skipped ${skipped} like the columns' units or descriptions.`);
    } else if (body > top + 1) {
      this.#warn(
        "HEADER_ROWS",
        `The columns' names were joined from lines ${lines[top]} ${body > top + 2 ? "to" : "and"} ${lines[body - 1]}.`,
      );
    }
    const data = sample.slice(body).filter((row) => filled(row) > 0);
    this.header = names;
    this.headerLine = names && lines[top];
    this.width = (names ?? sample[top]).length;
    this.#repeatable = names && filled(sample[top]) > 1 ? rows[top] : undefined;
    this.#leastWidth = (names ?? sample[top]).findLastIndex((cell) => !isBlank(cell)) + 1;
    const whole = data.filter(({ length }) => length >= this.#leastWidth);
    if (data.length - whole.length < USUALLY_SHORT) this.#shares = valueShares(whole, this.width);
    this.#hold({ rows, lines }, body);
  }

  #hold({ rows, lines }: Records<Row>, from: number): void {
    const header = this.#repeatable;
    for (let at = from; at < rows.length; at++) {
      const row = rows[at];
      if (isBlankRow(row)) this.#gap ||= lines[at];
      else if (header && row[0] === header[0] && header.every((name, column) => row[column] === name)) {
        this.#warn("REPEATED_HEADER", `Skipped repeats of the header, the first on line ${lines[at]}.`);
      } else if (row.length === 1 && this.#leastWidth > 1 && /^#+ /.test(String(row[0]))) {
        this.#skipNote(row, lines[at]);
      } else {
        this.#held.rows.push(row);
        this.#held.lines.push(lines[at]);
        if (this.#gap) this.#gaps.set(lines[at], this.#gap);
        this.#gap = 0;
      }
    }
  }

  #give(count: number): Records<Row> {
    const { rows, lines } = this.#held;
    this.#held = { rows: rows.splice(count), lines: lines.splice(count) };
    // Blank rows at the end of a file are usual, so they get a warning only if data follows.
    for (const [line, gap] of this.#gaps) {
      if (count === 0 || line > lines[count - 1]) break;
      this.#warn("BLANK_ROWS", blankRowsWarning(gap).message);
      this.#gaps.delete(line);
    }
    for (let at = 0; at < rows.length; at++) {
      const { length } = rows[at];
      if (this.isGrid) this.width = Math.max(this.width, length);
      else if (length > this.width || length < this.#leastWidth)
        this.#checkWidth(rows[at], lines[at], this.#given + at);
    }
    this.#given += rows.length;
    return { rows, lines };
  }

  #checkWidth(row: Row, line: number, index: number): void {
    const isShort = row.length < this.width;
    // A row that lost a cell in its middle, or broke into two lines, has words among numbers or the reverse.
    const isShifted = (share: number, column: number): boolean =>
      !hasNoValue(String(row[column] ?? "")) && share === (isValue(String(row[column])) ? 0 : 1);
    if (isShort && !this.#shares.some(isShifted)) {
      const message = `Rows that stop short, the first on line ${line}, were read with their last cells missing. Is the file cut off?`;
      this.#warn("SHORT_ROWS", message);
    } else if (isShort || !row.slice(this.width).every(isBlank)) {
      const hint = isShort
        ? "Its cells do not fit the first columns. Is one left out, or does a line break need quotes?"
        : "A cell that holds the separator must be in quotes.";
      const count = `${row.length} ${row.length === 1 ? "cell" : "cells"}`;
      const message = `The row on line ${line}, which starts ${show(row[0])}, has ${count}, but the table has ${this.width} columns. ${hint}`;
      throw new CoppiceError("INVALID_DATA", message, { row: index });
    }
  }

  #skipNote(row: Row, line: number): void {
    const start = show(row.find((cell) => !isBlank(cell)));
    this.#warn("NOTE_ROWS", `Skipped what looks like notes, the first on line ${line}: ${start}.`);
  }

  #warn(code: string, message: string): void {
    if (!this.warnings.some((warning) => warning.code === code)) this.warnings.push({ code, message });
  }
}
