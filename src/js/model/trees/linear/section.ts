// Reads the section of a model's file that holds its linear part. `src/model/linear` writes it.

import { checkFile } from "../../file.js";

export interface LinearColumn {
  /** What one step of a weight adds to the margin. */
  step: number;
  gain: number;
  /** For each term, an output and its weight in steps, then the next output and its weight, and so on. */
  weights: Map<number, number[]>;
}

/** A column's step, gain and number of terms. */
const HEADER_BYTES = 20;
/** No sum of weights can then overflow. */
const LARGEST_STEP = 1e100;

/** Gives an entry for each of the first text columns. */
export function readLinearSection(bytes: Uint8Array, outputs: number): LinearColumn[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const check = (holds: boolean): void => checkFile(holds, "its linear part is malformed");
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      check(at < bytes.length && shift < 32);
      value |= (bytes[at] & 127) << shift;
      if (bytes[at++] < 128) return value >>> 0;
    }
  };
  const columns: LinearColumn[] = [];
  while (at < bytes.length) {
    check(at + HEADER_BYTES <= bytes.length);
    const [step, gain] = [view.getFloat64(at, true), view.getFloat64(at + 8, true)];
    let terms = view.getUint32(at + 16, true);
    at += HEADER_BYTES;
    const weights = new Map<number, number[]>();
    check(step >= 0 && step < LARGEST_STEP && Number.isFinite(gain));
    for (let term = 0; terms-- > 0; ) {
      term += varint();
      check(term < 2 ** 24 && !weights.has(term));
      const pairs: number[] = [];
      for (let word = 1; word & 1; ) {
        word = varint();
        const zigzag = Math.floor((word >>> 1) / outputs);
        pairs.push((word >>> 1) % outputs, (zigzag >>> 1) ^ -(zigzag & 1));
      }
      weights.set(term, pairs);
    }
    columns.push({ step, gain, weights });
  }
  return columns;
}
