/** The `count` indices below `length` with the largest `size`, largest first. */
export function largest(length: number, count: number, size: (index: number) => number): number[] {
  const best: number[] = [];
  for (let index = 0; index < length; index++) {
    const value = size(index);
    if (best.length === count && value <= size(best[count - 1])) continue;
    best.splice(best.findLastIndex((other) => size(other) >= value) + 1, 0, index);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/** Up to `count` indices below `length`, from all parts of it. So are the first few of them. */
export function scattered(length: number, count: number): number[] {
  const chosen = new Set<number>();
  for (let step = 0; chosen.size < Math.min(length, count); step++) {
    chosen.add(Math.floor(length * goldenFraction(step)));
  }
  return [...chosen];
}

/** A sequence from 0 to 1 that fills its own largest gaps first. */
export const goldenFraction = (step: number): number => (step * (Math.sqrt(5) - 1) * 0.5) % 1;

/** The least and the greatest of any number of `lists`, leaving out what is not finite. */
export function extent(...lists: Iterable<number>[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const values of lists) {
    for (const value of values) {
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}
