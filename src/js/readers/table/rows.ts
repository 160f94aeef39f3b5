// What every reader of a table yields, and is given.

import type { Pacer } from "../../core/pacing.js";

/** A cell as the file has it. Only formats that have numbers of their own give a `number`. */
export type Written = string | number;
export type WrittenRow = (Written | undefined)[];

/** Consecutive rows of a file, and the line on which each starts. */
export interface Records<Row extends WrittenRow = WrittenRow> {
  rows: Row[];
  lines: number[];
}

/** A file that is all in memory, since its index is at its end. */
export interface WholeFile {
  bytes: Uint8Array;
  pacer: Pacer;
  /** Reports the share of the work that is done, from 0 to 1. */
  onProgress(share: number): void;
}
