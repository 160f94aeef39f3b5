// Reads sparse counts by topic, whose rows are words or documents.

import { CoppiceError, show } from "../../core/errors.js";
import type { TopicCounts } from "../../core/topic-counts.js";
import type { Csr } from "../../core/types.js";

export function checkIndex(name: string, index: number, length: number): void {
  if (Number.isInteger(index) && index >= 0 && index < length) return;
  const message = `The ${name} must be a whole number from 0 to ${length - 1}, not ${show(index)}.`;
  throw new CoppiceError("INVALID_OPTION", message, { option: name });
}

export const toCsr = ({ starts, topics, counts }: TopicCounts, columns: number): Csr => ({
  format: "csr",
  indptr: starts.slice(),
  indices: new Uint32Array(topics),
  values: counts.slice(),
  shape: [starts.length - 1, columns],
});

export function rowTotal({ starts, counts }: TopicCounts, row: number): number {
  let total = 0;
  for (let at = starts[row]; at < starts[row + 1]; at++) total += counts[at];
  return total;
}

export interface RowCount {
  row: number;
  count: number;
}

/**
 * Returns a function that lists the rows that hold a topic. Its first call links the entries of each topic
 * into a list: `last` is where a topic's list starts, and `previous` leads to the entry before.
 */
export function columnReader({ starts, topics, counts }: TopicCounts, columns: number) {
  let index: { last: Int32Array; previous: Int32Array; rows: Uint32Array } | undefined;
  return (topic: number): RowCount[] => {
    checkIndex("topic", topic, columns);
    if (!index) {
      const [last, previous] = [new Int32Array(columns).fill(-1), new Int32Array(topics.length)];
      const rows = new Uint32Array(topics.length);
      for (let row = 0, at = 0; at < topics.length; at++) {
        while (at >= starts[row + 1]) row++;
        rows[at] = row;
        previous[at] = last[topics[at]];
        last[topics[at]] = at;
      }
      index = { last, previous, rows };
    }
    const found: RowCount[] = [];
    for (let at = index.last[topic]; at >= 0; at = index.previous[at]) {
      found.push({ row: index.rows[at], count: counts[at] });
    }
    return found;
  };
}

/** Orders text by code point. `<` compares UTF-16 units, and so misplaces characters beyond U+FFFF. */
export function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
