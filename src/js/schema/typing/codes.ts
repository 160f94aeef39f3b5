// Cells that read as numbers but are labels.

import { COMMA, plainText } from "../../frame/stored/plain.js";
import type { Count } from "./count.js";
import { type Evidence, MOST_FRACTIONS } from "./evidence.js";

/** Up to this share of cells, or a single cell, may be out of line with the rest of a column. */
const ODD_SHARE = 0.05;
const MOST_BOXES = 30;

export const areFew = (odd: number, present: number): boolean =>
  odd <= Math.max(1, ODD_SHARE * present) && odd * 2 < present;

/** The parts before and after the mark of each different fraction, if they are few and all have that mark. */
function halves({ fractions }: Evidence, mark: "." | ","): string[][] | undefined {
  const keys = [...fractions];
  const hasMark = (key: number): boolean => key > 0 && key % 32 >= COMMA === (mark === ",");
  if (keys.length === 0 || keys.length === MOST_FRACTIONS || !keys.every(hasMark)) return undefined;
  return keys.map((key) => plainText(Math.floor(key / 32), key % 32).split(mark));
}

/** The boxes that were ticked in a form are small numbers in rising order, such as `1`, `2` and `1,2`. */
function areTickedBoxes(evidence: Evidence, delimiter: string): boolean {
  const { lists, least, greatest, units } = evidence;
  const pairs = halves(evidence, ",");
  const rises = ([a, b]: string[]): boolean => b[0] !== "0" && +a > 0 && +a < +b && +b <= MOST_BOXES;
  if (!pairs?.every(rises) || least < 0 || greatest > MOST_BOXES || units.size > 0) return false;
  if (lists.cells > 0) return true;
  // Half steps rise too, and semicolons between cells speak for decimal commas.
  return delimiter !== ";" && least <= greatest && pairs.some(([, b]) => b !== "5");
}

/** Versions have both `1.1` and `1.10`, and count on from there. Prices have endings such as `.05` and `.50`. */
function areVersions(evidence: Evidence): boolean {
  const pairs = halves(evidence, ".") ?? [];
  const written = new Set(pairs.map((pair) => pair.join(".")));
  const minors = new Set(pairs.map(([, minor]) => minor).filter((minor) => minor.length > 1));
  const countsOn = (minor: string): boolean =>
    /^1\d$/.test(minor) || (minor[0] > "1" && minors.has(String(+minor - 1)));
  return (
    [...written].some((text) => text.endsWith(".1") && written.has(`${text}0`)) && [...minors].every(countsOn)
  );
}

/** The cells that show a column of mostly numbers to hold codes, if there are any. */
export function findCodes(evidence: Evidence, present: number, delimiter: string): Count | undefined {
  const { longCodes, shortCodes, letterCodes, marks, fractional } = evidence;
  // One or two such cells may be slips of the finger.
  if (letterCodes.cells >= Math.max(3, present / 100)) return letterCodes;
  if (areTickedBoxes(evidence, delimiter)) return marks[","];
  if (areVersions(evidence)) return marks["."];
  if (fractional || marks["."].cells + marks[","].cells > 0) return undefined;
  if (longCodes.cells > 0) return longCodes;
  return shortCodes.cells > 0 && !areFew(shortCodes.cells, present) ? shortCodes : undefined;
}
