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
