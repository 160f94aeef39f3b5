// The section from which a regression's intervals are made (see docs/file-format.md). The engine writes it, in
// `src/trees/calibrate/intervals.rs`.

import { checkFile } from "../file.js";

export const INTERVAL_TAG = "intv";

/** A knot has a low and a high offset for each tail whose log odds are 0, -1, -2 and so on. */
const TAILS = 7;
const HEADER_DOUBLES = 5;

export interface Intervals {
  /** The mean size of the held-out errors. */
  unit: number;
  /** A trees section. It predicts by what factor a row's error exceeds that of others with its prediction. */
  trees: Uint8Array;
  bounds(prediction: number, factor: number, level: number): [low: number, high: number];
}

const between = (from: number, to: number, share: number): number => from + share * (to - from);

export function readIntervals(section: Uint8Array): Intervals {
  const { buffer, length } = new Uint8Array(section);
  const doubles = new Float64Array(buffer, 0, length >>> 3);
  const [count, isWhole, least, most, unit] = doubles;
  const knots = doubles.subarray(HEADER_DOUBLES, HEADER_DOUBLES + count);
  const start = 8 * (HEADER_DOUBLES + knots.length);
  const end = start + 8 * TAILS * knots.length;
  const offsets = new Float32Array(buffer, 0, length >>> 2).subarray(start / 4, end / 4);
  checkFile(
    knots.length > 0 && end < length && least <= most && [unit, ...knots, ...offsets].every(Number.isFinite),
    "its intervals are malformed",
  );
  const clamp = (value: number): number => Math.min(Math.max(value, least), most);
  return {
    unit,
    trees: section.subarray(end),
    bounds(prediction, factor, level) {
      // Rounding hides the last digit, on which runtimes' logarithms differ.
      const odds = Math.fround(Math.log((1 + level) / (1 - level)));
      const tail = Math.min(Math.floor(odds), TAILS - 2);
      let above = 0;
      while (above < knots.length - 1 && knots[above] < prediction) above++;
      const below = above > 0 && prediction < knots[above] ? above - 1 : above;
      const share = below < above ? (prediction - knots[below]) / (knots[above] - knots[below]) : 0;
      const bound = (side: number): number => {
        const offsetAt = (knot: number): number => {
          const at = 2 * (knot * TAILS + tail) + side;
          return between(offsets[at], offsets[at + 2], odds - tail);
        };
        const value = prediction + unit * factor * between(offsetAt(below), offsetAt(above), share);
        return isWhole ? Math.floor(value + 0.5) : value;
      };
      return [clamp(Math.min(bound(0), prediction)), clamp(Math.max(bound(1), prediction))];
    },
  };
}
