/** Some rows of a table: `count` of them from `start`, or, with `picks`, the rows that it lists. */
export interface Span {
  start: number;
  count: number;
  picks?: Uint32Array;
}

/** The table's own number for the span's row `index`. */
export const rowAt = (span: Span, index: number): number =>
  span.picks ? span.picks[index] : span.start + index;

export const pickRows = (picks: Uint32Array): Span => ({ start: 0, count: picks.length, picks });

export const subSpan = (span: Span, from: number, count: number): Span =>
  span.picks ? pickRows(span.picks.subarray(from, from + count)) : { start: span.start + from, count };

export function gather<T>(span: Span, read: (row: number) => T): T[] {
  const items = new Array<T>(span.count);
  for (let i = 0; i < span.count; i++) items[i] = read(rowAt(span, i));
  return items;
}
