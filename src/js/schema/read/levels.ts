import type { Spelling } from "../../core/spelling.js";
import type { Label } from "../../core/types.js";
import { tidy } from "../../frame/tidy.js";
import type { Rules } from "../schema.js";
import { asLevel, asNumber, type CellReader, meansNoLevel } from "./cells.js";
import { numberReader } from "./numbers.js";

/** Finds the one level that has a given key. The table is made on first use. */
function uniqueBy(
  levels: readonly Label[],
  keyOf: (level: Label) => unknown,
): (key: unknown) => number | undefined {
  let codes: Map<unknown, number | undefined> | undefined;
  return (wanted) => {
    if (!codes) {
      codes = new Map();
      for (const [code, level] of levels.entries()) {
        const key = keyOf(level);
        codes.set(key, codes.has(key) ? undefined : code);
      }
      codes.delete(undefined);
    }
    return codes.get(wanted);
  };
}

/**
 * Gives a level's place in `levels`, or their number for any other. A cell that is not written exactly as a level
 * may still match the one level with the same letters or the same value.
 */
export function levelReader(
  levels: readonly Label[],
  spelling: Spelling,
  { imported, cellRules }: Rules,
): CellReader {
  // JavaScript engines look up a property faster than a key of a Map, above all for an interned string.
  const codes: Record<string, number | undefined> = Object.create(null);
  for (const [code, level] of levels.entries()) codes[String(level)] = code;
  for (const word of ["", ...(spelling.missing ?? [])]) codes[word] = Number.NaN;
  // Another library's label may be the empty string, which then differs from a missing cell.
  const emptyCode = imported && !cellRules ? levels.indexOf("") : -1;
  const fold = (level: Label): string =>
    (cellRules ? String(level).trim() : tidy(String(level))).toLowerCase();
  const byLetters = uniqueBy(levels, fold);
  const byValue = uniqueBy(levels, asNumber);
  // Ids that were read as numbers have a decimal mark, and may be written as `1.234` or `7,0`.
  const readNumber = spelling.decimal ? numberReader(spelling) : asNumber;

  function nearCode(cell: unknown, level: string): number | undefined {
    const text = tidy(level);
    const folded = fold(level);
    if (cellRules) return text === "" ? Number.NaN : byLetters(folded);
    const trimmed = imported ? undefined : codes[text];
    if (trimmed !== undefined) return trimmed;
    if (meansNoLevel(text, spelling)) return Number.NaN;
    const truth = spelling.booleans?.indexOf(folded) ?? -1;
    const letters = truth < 0 ? folded : String(truth > 0);
    // Other libraries match exactly, but Python and JavaScript spell booleans differently.
    const similar = !imported || /^(?:true|false)$/.test(letters) ? byLetters(letters) : undefined;
    if (similar !== undefined) return similar;
    // Text matches by value only a level that is no text, since the versions 1.1 and 1.10 differ.
    const same = byValue(readNumber(cell));
    return same !== undefined && (typeof cell !== "string" || typeof levels[same] !== "string")
      ? same
      : undefined;
  }

  return (cell) => {
    if (emptyCode >= 0 && cell === "") return emptyCode;
    const level = typeof cell === "string" ? cell : asLevel(cell);
    return level === undefined ? level : (codes[level] ?? nearCode(cell, level) ?? levels.length);
  };
}
