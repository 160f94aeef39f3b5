// Reads a Parquet file, column by column.

import type { ColumnMetaData } from "hyparquet";
import { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
import { CoppiceError, show } from "../../core/errors.js";
import { MAX_FILE_CELLS } from "../../core/limits.js";
import type { Pacer } from "../../core/pacing.js";
import type { Cell, Warning } from "../../core/types.js";
import { RawColumn } from "../../frame/stored/raw-column.js";
import { HeapBudget } from "../../frame/stored/text-pool.js";
import { tidy } from "../../frame/tidy.js";
import { appendCells, withoutBlankRows } from "../table/columns.js";
import type { StoredTable } from "../table/finish.js";
import { checkLimit, checkShape, checkUnpacked } from "../table/limits.js";
import { createNamer } from "../table/names.js";
import { listWarning } from "../table/nested.js";
import type { WholeFile } from "../table/rows.js";
import { loadCodec } from "./codecs.js";
import { type Leaf, leavesOf } from "./leaves.js";
import { type Chunk, cellsOf } from "./pages.js";
import { readPandasNotes, UNNAMED_INDEX } from "./pandas.js";
import { BinaryData, converterFor } from "./values.js";

/** A leaf, with its chunk in each row group. */
interface StoredLeaf extends Leaf {
  chunks: { metadata: ColumnMetaData; rows: number }[];
}

/** hyparquet finds damage by running into it, so any error of `decode` means that. */
function unlessDamaged<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof CoppiceError || error instanceof BinaryData) throw error;
    throw new CoppiceError(
      "INVALID_DATA",
      `The Parquet file is damaged or cut off (${(error as Error).message}).`,
    );
  }
}

/** Reads the footer, and refuses a file that says it is past a limit. */
function readFooter(bytes: Uint8Array) {
  const footer = parquetMetadata(bytes, { geoparquet: false });
  const groups = footer.row_groups;
  const length = Number(footer.num_rows);
  const unstored = leavesOf([parquetSchema(footer)]);
  checkShape(length, unstored.length);
  if (groups.reduce((sum, { num_rows }) => sum + Number(num_rows), 0) !== length)
    throw new Error("its row groups do not add up");
  let [unpacked, values] = [0, 0];
  const leaves = unstored.map((leaf, index): StoredLeaf => {
    const chunks = groups.map(({ columns, num_rows }) => {
      const { meta_data: metadata, crypto_metadata, file_path } = columns[index];
      if (crypto_metadata || file_path) {
        const problem = crypto_metadata ? "is encrypted" : "is kept in another file";
        throw new CoppiceError("INVALID_DATA", `Column ${show(leaf.name)} of the Parquet file ${problem}.`);
      }
      if (!metadata || !(metadata.num_values >= 0) || !(leaf.isList || metadata.num_values === num_rows))
        throw new Error("a column has another length than its row group");
      unpacked += Number(metadata.total_uncompressed_size);
      values += Number(metadata.num_values);
      return { metadata, rows: Number(num_rows) };
    });
    return { ...leaf, chunks };
  });
  checkUnpacked(unpacked);
  checkLimit(values, MAX_FILE_CELLS, "cells");
  return { leaves, length, pandas: readPandasNotes(footer.key_value_metadata) };
}

function byteCounter(): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    checkUnpacked(total);
  };
}

/** Fills `column` from `leaf`. The result is false if the leaf turns out to hold binary data. */
async function readLeaf(
  column: RawColumn,
  leaf: StoredLeaf,
  { convert, spend }: Pick<Chunk, "convert" | "spend">,
  bytes: Uint8Array,
  pacer: Pacer,
  onCells: (cells: Cell[]) => void,
): Promise<boolean> {
  let [length, end] = [0, 0];
  try {
    for (const { metadata, rows } of leaf.chunks) {
      end += rows;
      const pages = cellsOf(bytes, {
        leaf,
        metadata,
        convert,
        spend,
        compressors: await loadCodec(metadata.codec),
      });
      const nextPage = () => {
        const { done, value } = pages.next();
        if (done ? length !== end : length + value.length > end)
          throw new Error("a column has too few or too many rows");
        return done ? undefined : value;
      };
      for (let cells = unlessDamaged(nextPage); cells; cells = unlessDamaged(nextPage)) {
        onCells(cells);
        await appendCells(column, length, cells.length, (at) => cells[at], pacer);
        length += cells.length;
      }
    }
    return true;
  } catch (error) {
    if (error instanceof BinaryData) return false;
    throw error;
  }
}

/** An index with no name that holds whole numbers is what is left of the rows' numbers after a filter. */
function isRowNumbers({ name, path }: Leaf): boolean {
  const { type, logical_type } = path[path.length - 1].element;
  return UNNAMED_INDEX.test(name) && type === "INT64" && (logical_type?.type ?? "INTEGER") === "INTEGER";
}

export async function readParquet({ bytes, pacer, onProgress }: WholeFile): Promise<StoredTable> {
  const { leaves: all, length, pandas } = unlessDamaged(() => readFooter(bytes));
  const { range, zones } = pandas;
  // pandas stores its index last, and shows it first.
  const index = new Set(pandas.index);
  const isIndex = ({ name }: Leaf): number => Number(index.has(name));
  const leaves = all.filter((leaf) => !isRowNumbers(leaf)).sort((a, b) => isIndex(b) - isIndex(a));
  const givenName = ({ name }: Leaf): string => (UNNAMED_INDEX.test(name) ? "" : tidy(name));
  const [budget, usableName] = [new HeapBudget(), createNamer(leaves.map(givenName))];
  const [columns, header, warnings]: [RawColumn[], string[], Warning[]] = [[], [], []];
  const newColumn = (name: string) => new RawColumn(usableName(name, columns.length), budget);
  if (range && !all.some(({ name }) => name === range.name)) {
    header.push(tidy(range.name));
    columns.push(newColumn(header[0]));
    await appendCells(columns[0], 0, length, (row) => range.start + row * range.step, pacer);
  }
  // A dictionary repeats its texts without unpacking them again, so they are counted apart from the pages.
  const [spend, spendOnTexts] = [byteCounter(), byteCounter()];
  let done = 0;
  const onCells = (cells: Cell[]): void => {
    for (const cell of cells) if (typeof cell === "string") spendOnTexts(cell.length);
    done += cells.length;
    onProgress(done / (length * leaves.length || 1));
  };
  for (const leaf of leaves) {
    const column = newColumn(givenName(leaf));
    const convert = converterFor(leaf.path[leaf.path.length - 1].element, zones.get(leaf.name));
    if (convert && (await readLeaf(column, leaf, { convert, spend }, bytes, pacer, onCells))) {
      columns.push(column);
      header.push(givenName(leaf));
      if (leaf.isList) warnings.push(listWarning(column.name));
    } else {
      const message = `Column ${show(column.name)} holds binary data, and was left out.`;
      warnings.push({ code: "BINARY_COLUMN", message, column: column.name });
    }
  }
  return withoutBlankRows({ columns, header, length, warnings, lineOf: (row) => row + 1 }, pacer);
}
