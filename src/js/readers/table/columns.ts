// For readers that fill a table column by column.

import type { Pacer } from "../../core/pacing.js";
import type { Cell } from "../../core/types.js";
import { EMPTY, type RawColumn } from "../../frame/stored/raw-column.js";
import { blankRowsWarning, type StoredTable } from "./finish.js";

const BATCH = 4096;

/** Stores `count` cells in `column`, from row `start` on. */
export function appendCells(
  column: RawColumn,
  start: number,
  count: number,
  cellAt: (index: number) => Cell,
  pacer: Pacer,
): Promise<void> {
  const rows = Array.from({ length: Math.min(count, BATCH) }, (): Cell[] => [null]);
  const store = (from: number, to: number): void => {
    rows.length = to - from;
    for (let at = from; at < to; at++) rows[at - from][0] = cellAt(at);
    column.append(rows, 0, start + from);
  };
  return pacer.forRanges(count, store, BATCH);
}

/** Leaves out the rows that have no cell at all, as the other readers do. It changes the columns in place. */
export async function withoutBlankRows(table: StoredTable, pacer: Pacer): Promise<StoredTable> {
  const { columns, lineOf, warnings } = table;
  const kept = new Uint32Array(table.length);
  let length = 0;
  await pacer.forEach(table.length, (row) => {
    if (columns.some(({ shapes }) => shapes[row] !== EMPTY)) kept[length++] = row;
  });
  const firstBlank = kept.subarray(0, length).findIndex((row, at) => row !== at);
  if (firstBlank < 0) return { ...table, length };
  for (const { shapes, values } of columns) {
    for (let at = firstBlank; at < length; at++) {
      shapes[at] = shapes[kept[at]];
      values[at] = values[kept[at]];
    }
    await pacer.yieldIfDue();
  }
  warnings.push(blankRowsWarning(lineOf(firstBlank)));
  return { ...table, length, lineOf: (row) => lineOf(kept[row]) };
}
