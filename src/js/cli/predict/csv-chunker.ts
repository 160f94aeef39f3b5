// Gathers a CSV file's records into chunks of bounded size, and keeps the records that are no data in their places.

import type { Pacer } from "../../core/pacing.js";
import type { Frame, Warning } from "../../core/types.js";
import { RawColumn } from "../../frame/stored/raw-column.js";
import { HeapBudget } from "../../frame/stored/text-pool.js";
import { DataRows } from "../../readers/table/data-rows.js";
import { checkTypedNames, finishTable } from "../../readers/table/finish.js";
import { createNamer } from "../../readers/table/names.js";
import type { CsvOptions } from "../../readers/table/options.js";
import type { Records } from "../../readers/table/rows.js";
import { buildFrame } from "../../schema/frames/build.js";
import { columnsIn, likeSchema } from "../model-columns.js";
import type { FileRecord, Reader } from "./chunk.js";
import { Conventions } from "./conventions.js";

/** The first chunk settles how the file is written, so it is large: this many bytes of heap, as estimated below. */
const MOST_BYTES = 16_000_000;
/** Later ones are small, since rows that die young cost the garbage collector little. */
const ENOUGH = { bytes: 1_000_000, rows: 256 };
const [ROW_BYTES, CELL_BYTES] = [200, 32];

interface Queued extends FileRecord {
  cells: string[];
  line: number;
}

const areEqual = (a: string[], b?: string[]): boolean =>
  a.length === b?.length && a.every((cell, at) => cell === b[at]);

export class CsvChunker {
  readonly #data: DataRows<string[]>;
  readonly #conventions: Conventions;
  /** Every record that has not been taken. */
  #queue: Queued[] = [];
  /** Those of them that are known to be data. */
  #ready: Records<string[]> = { rows: [], lines: [] };
  #bytes = 0;
  #names?: string[];
  #header?: string[];

  constructor(
    private readonly options: CsvOptions,
    private readonly model: Reader,
    private readonly delimiter: string,
    private readonly pacer: Pacer,
  ) {
    this.#data = new DataRows(options);
    this.#conventions = new Conventions(model.schema);
  }

  get warnings(): Warning[] {
    return this.#data.warnings;
  }

  /** Takes the file's next records, and says whether a chunk is full. */
  push(records: Records<string[]>): boolean {
    records.rows.forEach((cells, at) => {
      const last = this.#queue.at(-1);
      // A spreadsheet may end in a million blank rows, which wait here behind the last rows of data.
      if (last && cells.every((cell) => cell === "") && areEqual(cells, last.cells))
        last.copies = (last.copies ?? 1) + 1;
      else this.#queue.push({ cells, line: records.lines[at] });
    });
    this.#addData(this.#data.push(records));
    const hasEnough = this.#bytes >= ENOUGH.bytes && this.#ready.rows.length >= ENOUGH.rows;
    return this.#bytes >= MOST_BYTES || (hasEnough && !!this.#names);
  }

  async take(isLast: boolean): Promise<{ names: string[]; frame: Frame; records: FileRecord[] }> {
    if (isLast) this.#addData(this.#data.end());
    const { header, width } = this.#data;
    const isFirst = !this.#names;
    const usableName = createNamer(header);
    this.#names ??= Array.from({ length: width }, (_, column) => usableName(header?.[column] ?? "", column));
    const frame = await this.#frame(this.#names, isFirst, isLast);
    const records = this.#records(frame.length, isLast);
    this.#ready = { rows: [], lines: [] };
    this.#bytes = 0;
    return { names: this.#names, frame, records };
  }

  #addData({ rows, lines }: Records<string[]>): void {
    rows.forEach((cells, at) => {
      this.#ready.rows.push(cells);
      this.#ready.lines.push(lines[at]);
      this.#bytes += cells.reduce((bytes, cell) => bytes + CELL_BYTES + cell.length, ROW_BYTES);
    });
  }

  async #frame(names: string[], isFirst: boolean, isLast: boolean): Promise<Frame> {
    const { rows, lines } = this.#ready;
    const budget = new HeapBudget();
    // The first chunk has every column, for the decimal mark and for messages about names.
    const used = isFirst ? undefined : columnsIn(this.model.schema, names);
    const columns = names.flatMap((name, index) => {
      if (used && !used.has(name)) return [];
      const column = new RawColumn(name, budget);
      column.append(rows, index, 0);
      return column;
    });
    const table = { columns, warnings: [], delimiter: this.delimiter, lineOf: (row: number) => lines[row] };
    // Only the whole of a file shows whether its last row is a total.
    if (isFirst && isLast)
      return finishTable(
        { ...table, length: rows.length, header: this.#data.header },
        this.options,
        this.pacer,
      );
    if (isFirst) checkTypedNames(columns, this.options);
    const options = { ...this.options, like: likeSchema(this.#conventions.schema) };
    const frame = await buildFrame({ ...table, rows: rows.length }, options, this.pacer);
    this.#conventions.apply(frame, (name) => {
      const index = names.indexOf(name);
      return rows.map((cells) => cells[index] ?? "");
    });
    return frame;
  }

  /** Takes the records up to the last row of data, of which the frame has the first `length`. */
  #records(length: number, isLast: boolean): FileRecord[] {
    const { lines } = this.#ready;
    // Empty lines at the end are not rows, and the reader adds one.
    const end = isLast
      ? this.#queue.findLastIndex(({ cells }) => !areEqual(cells, [""]))
      : this.#queue.findLastIndex(({ line }) => line <= lines[lines.length - 1]);
    const records = this.#queue.splice(0, end + 1);
    let row = 0;
    for (const record of records) {
      if (record.line === this.#data.headerLine) this.#header = record.cells;
      if (row < length && record.line === lines[row]) record.row = row++;
      else record.isHeader = areEqual(record.cells, this.#header);
    }
    return records;
  }
}
