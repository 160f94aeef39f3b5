// A column that is given as its values.

import type { ArrowVector, Cell, Column, ColumnType } from "../core/types.js";
import { type ArrowColumn, viewArrowColumn } from "./arrow.js";
import type { ColumnView } from "./column.js";
import { isNumberArray } from "./matrix.js";
import { gather, type Span } from "./span.js";

/** An Arrow column has a length, but gives nothing by index. */
const isArrowColumn = (values: unknown): values is ArrowColumn =>
  typeof (values as ArrowColumn | undefined)?.get === "function" &&
  Array.isArray((values as ArrowColumn).data);

export function viewColumn(values: Column, type?: ColumnType): ColumnView {
  if (isArrowColumn(values)) return viewArrowColumn(values);
  const cells = (span: Span): ArrayLike<Cell> => {
    const end = span.start + span.count;
    if (!span.picks && isNumberArray(values)) return values.subarray(span.start, end);
    if (!span.picks && Array.isArray(values)) return values.slice(span.start, end);
    return gather(span, (row) => values[row]);
  };
  return { type, cells, is: (other) => other === values };
}

/** The values of an Arrow column in an array, and anything else as it is. */
export const indexable = <T>(values: T | ArrowVector): T | Column =>
  isArrowColumn(values) ? viewArrowColumn(values).cells({ start: 0, count: values.length }) : (values as T);
