import { MAX_FILE_CELLS, MAX_FILE_ROWS } from "../../core/limits.js";
import type { Pacer } from "../../core/pacing.js";
import { RowLines } from "../../frame/stored/lines.js";
import { RawColumn } from "../../frame/stored/raw-column.js";
import { HeapBudget } from "../../frame/stored/text-pool.js";
import { appendCells } from "./columns.js";
import { DataRows } from "./data-rows.js";
import { checkTypedNames, type StoredTable } from "./finish.js";
import { checkShape } from "./limits.js";
import { createNamer } from "./names.js";
import type { CsvOptions } from "./options.js";
import type { Records } from "./rows.js";

/** An estimate of a file's rows is raised by this factor, so that a file just past a limit is caught too. */
const ESTIMATE_MARGIN = 1.01;

/** How much of a file has been read, and its size in the same unit. */
interface FilePosition {
  done: number;
  size: number;
}

/** Stores the rows of data among a file's records, by column. */
export class RawTable {
  /** Whether it has stopped storing rows, so that its columns are incomplete. */
  onlyCounts = false;
  #length = 0;
  readonly #columns: RawColumn[] = [];
  readonly #lines = new RowLines();
  readonly #budget = new HeapBudget();
  readonly #data: DataRows;
  readonly #position?: FilePosition;
  #usableName?: ReturnType<typeof createNamer>;

  /**
   * If the rows so far and a `position` that is kept up to date suggest that the whole file is past a limit,
   * then all later rows are only checked and counted.
   */
  constructor(
    private readonly options: CsvOptions,
    private readonly pacer: Pacer,
    { isGrid, position }: { isGrid?: boolean; position?: FilePosition },
  ) {
    this.#data = new DataRows(options, isGrid);
    this.#position = position;
  }

  /** Adds the file's next records. */
  append(records: Records): Promise<void> {
    return this.#store(this.#data.push(records));
  }

  async end(): Promise<StoredTable> {
    await this.#store(this.#data.end());
    const { header, warnings } = this.#data;
    return { columns: this.#columns, length: this.#length, header, warnings, lineOf: this.#lines.lineOf };
  }

  async #store({ rows, lines }: Records): Promise<void> {
    const { width, header } = this.#data;
    const start = this.#length;
    this.#length += rows.length;
    checkShape(this.#length, width);
    if (this.#columns.length < width) await this.#addColumns(start, width, header);
    this.onlyCounts ||= rows.length > 0 && this.#expectsTooMany();
    if (this.onlyCounts || rows.length === 0) return;
    for (let at = 0; at < rows.length; at++) this.#lines.add(start + at, lines[at]);
    for (let column = 0; column < width; column++) {
      this.#columns[column].append(rows, column, start);
      if (this.pacer.isDue) await this.pacer.pause();
    }
  }

  /** A column that starts below the first rows is empty above. */
  async #addColumns(rowsAbove: number, width: number, header: string[] = []): Promise<void> {
    this.#usableName ??= createNamer(header);
    for (let index = this.#columns.length; index < width; index++) {
      this.#columns.push(new RawColumn(this.#usableName(header[index] ?? "", index), this.#budget));
      if (rowsAbove > 0) await appendCells(this.#columns[index], 0, rowsAbove, () => null, this.pacer);
    }
    // A misspelt name is refused before a long file is read.
    checkTypedNames(this.#columns, this.options);
  }

  #expectsTooMany(): boolean {
    if (!this.#position) return false;
    const { done, size } = this.#position;
    const headerLength = this.#data.header?.join().length ?? 0;
    const expected = ((this.#length + this.#data.waiting) * (size - headerLength)) / (done - headerLength);
    return ESTIMATE_MARGIN * expected > Math.min(MAX_FILE_ROWS, MAX_FILE_CELLS / this.#columns.length);
  }
}
