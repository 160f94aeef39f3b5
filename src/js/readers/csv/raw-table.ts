import { CoppiceError, show } from "../../core/errors.js";
import { MAX_CSV_CELLS, MAX_CSV_COLUMNS, MAX_CSV_ROWS } from "../../core/limits.js";
import type { Pacer } from "../../core/pacing.js";
import type { Warning } from "../../core/types.js";
import { RowLines } from "../../frame/stored/lines.js";
import { RawColumn } from "../../frame/stored/raw-column.js";
import { HeapBudget } from "../../frame/stored/text-pool.js";
import { tidy } from "../../frame/tidy.js";
import { schemaOf } from "../../schema/frames/build.js";
import { isBlank } from "../../schema/read/cells.js";
import { findLayout } from "./layout.js";
import type { CsvOptions } from "./options.js";
import type { Records } from "./records.js";

/** An estimate of a file's rows is raised by this factor, so that a file just past a limit is caught too. */
const ESTIMATE_MARGIN = 1.01;

/** How much of a file has been read, and its size in the same unit. */
export interface FilePosition {
  done: number;
  size: number;
}

function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit)
    throw new CoppiceError("LIMIT_EXCEEDED", `The file has more ${what} than the limit of ${limit}.`);
}

/** Blank names become `f0`, `f1`, ... by position, and repeats get `_2`, `_3`, ... */
function usableNames(given: string[]): string[] {
  const taken = new Set(given);
  const uses = new Map<string, number>();
  return given.map((name, column) => {
    const base = name || `f${column}`;
    let use = (uses.get(base) ?? 0) + 1;
    let usable = base;
    if (use > 1 || (!name && taken.has(base))) {
      use = Math.max(use, 2);
      while (taken.has(`${base}_${use}`)) use++;
      usable = `${base}_${use}`;
    }
    uses.set(base, use);
    taken.add(usable);
    return usable;
  });
}

/** The table's rows, checked against its header and stored by column. */
export class RawTable {
  length = 0;
  /** Whether it has stopped storing rows, so that its columns are incomplete. */
  onlyCounts = false;
  readonly columns: RawColumn[];
  /** The names as written, if there is a header. */
  readonly header?: string[];
  readonly warnings: Warning[] = [];
  readonly lines = new RowLines();
  /** Rows may stop short of trailing columns that have no name. */
  readonly #leastWidth: number;
  readonly #firstLine: number;
  readonly #headerLength: number;
  readonly #unitsLine?: number;
  /** The first of the blank lines since the last row of data, or 0. */
  #firstBlankLine = 0;

  /** Finds the header among the file's first rows, which must still be given to `append`. */
  constructor({ rows, lines }: Records, options: CsvOptions) {
    for (const row of rows) checkLimit(row.length, MAX_CSV_COLUMNS, "columns");
    const first = rows.findIndex((row) => !row.every(isBlank));
    if (first < 0) throw new CoppiceError("INVALID_DATA", "The file is empty.");
    const like = schemaOf(options.like);
    const known = like && new Set(like.columns.map(({ name }) => name));
    const { top, hasHeader, units } = findLayout(rows, options.header, known);
    if (top > first) {
      const message = `The table starts on line ${lines[top]}. The title above it, ${show(rows[first][0])}, was skipped.`;
      this.warnings.push({ code: "TITLE_ROWS", message });
    }
    if (!hasHeader && options.header === undefined) {
      const message = `Line ${lines[top]} looks like data, so the columns are named f0, f1, ... If it names them, set "header" to true.`;
      this.warnings.push({ code: "NO_HEADER", message });
    }
    const given = rows[top].map((cell) => (hasHeader ? tidy(cell) : ""));
    const budget = new HeapBudget();
    this.columns = usableNames(given).map((name) => new RawColumn(name, budget));
    this.header = hasHeader ? given : undefined;
    this.#leastWidth = rows[top].findLastIndex((cell) => !isBlank(cell)) + 1;
    this.#firstLine = lines[top] + (hasHeader ? 1 : 0);
    this.#headerLength = hasHeader ? rows[top].join().length : 0;
    this.#unitsLine = units === undefined ? undefined : lines[units];
  }

  /**
   * Adds the file's next rows. If they and the `position` after them suggest that the whole file is past a
   * limit, then these and all later rows are only checked and counted.
   */
  async append({ rows, lines }: Records, pacer: Pacer, position?: FilePosition): Promise<void> {
    const kept: string[][] = [];
    rows.forEach((row, i) => {
      if (!this.#isData(row, lines[i])) return;
      this.#checkWidth(row, lines[i], this.length + kept.length);
      if (!this.onlyCounts) this.lines.add(this.length + kept.length, lines[i]);
      kept.push(row);
    });
    if (kept.length === 0) return;
    const [length, width] = [this.length + kept.length, this.columns.length];
    checkLimit(length, MAX_CSV_ROWS, "rows");
    checkLimit(length * width, MAX_CSV_CELLS, "cells");
    if (position && this.#expectsTooMany(length, position)) this.onlyCounts = true;
    for (let column = 0; column < width && !this.onlyCounts; column++) {
      this.columns[column].append(kept, column, this.length);
      if (pacer.isDue) await pacer.pause();
    }
    this.length = length;
  }

  #expectsTooMany(rowsSoFar: number, { done, size }: FilePosition): boolean {
    const expected = (rowsSoFar * (size - this.#headerLength)) / (done - this.#headerLength);
    return ESTIMATE_MARGIN * expected > Math.min(MAX_CSV_ROWS, MAX_CSV_CELLS / this.columns.length);
  }

  #isData(row: string[], line: number): boolean {
    if (line < this.#firstLine) return false;
    if (row.every(isBlank)) {
      this.#firstBlankLine ||= line;
      return false;
    }
    // Blank rows at the end of a file are usual, so they get a warning only if data follows.
    if (this.#firstBlankLine > 0)
      this.#skip("BLANK_ROWS", `Skipped blank rows, the first on line ${this.#firstBlankLine}.`);
    this.#firstBlankLine = 0;
    const { header } = this;
    if (line === this.#unitsLine) {
      this.#skip("UNITS_ROW", `Skipped line ${line}, which looks like the columns' units.`);
    } else if (
      header &&
      header.length > 1 &&
      row[0] === header[0] &&
      header.every((name, c) => row[c] === name)
    ) {
      this.#skip("REPEATED_HEADER", `Skipped repeats of the header, the first on line ${line}.`);
    } else return true;
    return false;
  }

  #skip(code: string, message: string): void {
    if (this.warnings.some((warning) => warning.code === code)) return;
    this.warnings.push({ code, message });
  }

  #checkWidth(cells: string[], line: number, row: number): void {
    const width = this.columns.length;
    if (cells.length <= width ? cells.length >= this.#leastWidth : cells.slice(width).every(isBlank)) return;
    const hint =
      cells.length > width
        ? "A cell that holds the separator must be in quotes."
        : "Is it cut short, or a note?";
    const count = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}`;
    const message = `The row on line ${line}, which starts ${show(cells[0])}, has ${count}, but the table has ${width} columns. ${hint}`;
    throw new CoppiceError("INVALID_DATA", message, { row });
  }
}
