import { CoppiceError } from "../../core/errors.js";
import {
  MAX_FILE_BYTES,
  MAX_FILE_CELLS,
  MAX_FILE_COLUMNS,
  MAX_FILE_DEPTH,
  MAX_FILE_ROW_LENGTH,
  MAX_FILE_ROWS,
  MAX_UNPACKED_BYTES,
} from "../../core/limits.js";

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit)
    throw new CoppiceError("LIMIT_EXCEEDED", `The file has more ${what} than the limit of ${limit}.`);
}

export const checkBytes = (bytes: number): void => checkLimit(bytes, MAX_FILE_BYTES, "bytes");

export const checkUnpacked = (bytes: number): void =>
  checkLimit(bytes, MAX_UNPACKED_BYTES, "bytes, once it is unpacked,");

export const checkDepth = (depth: number): void => checkLimit(depth, MAX_FILE_DEPTH, "levels of nesting");

export const checkCellLength = (length: number): void =>
  checkLimit(length, MAX_FILE_ROW_LENGTH, "characters in one cell");

export function checkShape(rows: number, columns: number): void {
  checkLimit(rows, MAX_FILE_ROWS, "rows");
  checkLimit(columns, MAX_FILE_COLUMNS, "columns");
  checkLimit(rows * columns, MAX_FILE_CELLS, "cells");
}
