// The labels in `pandas_categorical`, which LightGBM matches by type as well as by value.
//
// pandas reads a column of digits or of True and False as numbers or booleans, unless it is told otherwise. So
// where our levels are such text, they are listed twice: as text, and then as those values.

import type { Label } from "../../core/types.js";
import { asNumber } from "../../schema/read/cells.js";
import { isLargeInteger, parsePythonJson } from "../common/json.js";

const isTruth = (text: string): boolean => /^(?:true|false)$/i.test(text);

/** The JSON of the value that pandas would read from each level, or none unless all have one of their own. */
export function aliasesOf(levels: readonly Label[] = []): string[] {
  if (!levels.every((level) => typeof level === "string")) return [];
  const texts = levels.map((level) => level.trim());
  const numberOf = (text: string) => (isLargeInteger(text) ? BigInt(text) : Number(text));
  let aliases: string[] = [];
  if (texts.every(isTruth)) aliases = texts.map((text) => text.toLowerCase());
  else if (texts.every((text) => Number.isFinite(asNumber(text))))
    aliases = texts.map((text) => String(numberOf(text)));
  return new Set(aliases).size === levels.length ? aliases : [];
}

/** One column's list, as JSON. */
export function writeLabels(levels: readonly Label[]): string {
  // Among numbers, a long run of digits is an integer that only text could hold exactly.
  const hasNumbers = levels.some((level) => typeof level === "number");
  const written = levels.map((level) =>
    hasNumbers && isLargeInteger(level) ? String(BigInt(level)) : JSON.stringify(level),
  );
  return `[${written.concat(aliasesOf(levels))}]`;
}

/** The levels from which `writeLabels` made this list, or else the list itself. */
export function withoutAliases(labels: Label[]): Label[] {
  const levels = labels.slice(0, labels.length / 2);
  const again = parsePythonJson(writeLabels(levels)) as Label[];
  const isOurs = again.length === labels.length && again.every((label, i) => label === labels[i]);
  return isOurs ? levels : labels;
}
