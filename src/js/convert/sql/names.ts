// The names of the columns that a query adds.

import type { Dialect } from "./dialects/dialect.js";
import { lowerAscii, quoteName } from "./syntax.js";

function cutToBytes(name: string, bytes: number): string {
  return name.length * 3 <= bytes
    ? name
    : name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(bytes)).read);
}

/**
 * Gives quoted names that differ from `taken` and from each other, also for a database that ignores case or cuts
 * long names. A repeat ends in `_2`, `_3` and so on.
 */
export function namer(
  taken: string[],
  prefix: string,
  { longestName = Infinity }: Dialect,
): (name: string) => string {
  const used = new Set(taken.map(lowerAscii));
  return (wanted) => {
    for (let count = 1; ; count++) {
      const suffix = count === 1 ? "" : `_${count}`;
      const name = cutToBytes(prefix + wanted, longestName - suffix.length) + suffix;
      if (used.has(lowerAscii(name))) continue;
      used.add(lowerAscii(name));
      return quoteName(name);
    }
  };
}
