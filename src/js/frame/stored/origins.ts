// What training needs to know of cells that come from a frame, or from its rows.

import type { Cell } from "../../core/types.js";
import type { ColumnView, FrameColumn } from "../column.js";
import { rowAt, type Span } from "../span.js";

/** The frame's column that the cells of `span` come from, as far as the first of them shows. */
export const frameColumnOf = ({ from, originOf }: ColumnView, span: Span): FrameColumn | undefined =>
  from ?? (span.count > 0 ? originOf?.(rowAt(span, 0))?.column : undefined);

/** The cells of `span`, as they were written where a frame knows that. */
export function writtenCells(source: ColumnView, span: Span, cells = source.cells(span)): ArrayLike<Cell> {
  const { originOf } = source;
  if (!originOf) return cells;
  return Array.from(cells, (cell, at) => {
    const origin = originOf(rowAt(span, at));
    return origin ? origin.column.written(origin.row) : cell;
  });
}
