// From a flag's text to its option's value. The option's own rule picks among the readings of the text, so a
// new option needs no code here.

import { isRecord, type Rule } from "../../core/options.js";

/** Whether the flag stands alone, with no value. */
export const isSwitch = ({ accepts }: Rule): boolean => accepts(true) && !accepts("true");

/** Whether the flag has a form `--no-...`. */
export const canBeOff = ({ accepts }: Rule): boolean => accepts(false) && !accepts("false");

function asScalar(text: string): string | number | boolean {
  if (text === "true" || text === "false") return text === "true";
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

function asJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    // A column's name may start with a bracket.
    return undefined;
  }
}

/** Reads `a=x,y,b=z` as `a` with `x` and `y`, and `b` with `z`. */
function asPairs(items: string[]): [string, string[]][] | undefined {
  const pairs: [string, string[]][] = [];
  for (const item of items) {
    const at = item.lastIndexOf("=");
    if (at > 0) pairs.push([item.slice(0, at).trim(), []]);
    if (pairs.length === 0) return undefined;
    pairs[pairs.length - 1][1].push(item.slice(at + 1).trim());
  }
  return pairs;
}

function* readings(text: string): Generator<unknown> {
  yield text;
  yield asScalar(text);
  const json = asJson(text);
  if (json !== undefined) return yield json;
  const items = text.split(/[,\n]/).flatMap((item) => item.trim() || []);
  yield items;
  yield items.map(asScalar);
  const pairs = asPairs(items);
  if (!pairs) return;
  if (pairs.every(([, values]) => values.length === 1))
    yield Object.fromEntries(pairs.map(([key, [value]]) => [key, asScalar(value)]));
  yield Object.fromEntries(pairs);
}

/** Gives `undefined` if no reading fits the rule. */
export const readValue = (text: string, { accepts }: Rule): unknown => [...readings(text)].find(accepts);

/** A flag that is repeated adds to a list or to pairs. Otherwise the last one holds. */
export function merge(before: unknown, value: unknown): unknown {
  if (Array.isArray(before) && Array.isArray(value)) return [...before, ...value];
  return isRecord(before) && isRecord(value) ? { ...before, ...value } : value;
}

/** How the values that are pairs are written. */
export const PAIR_FORMS: Record<string, string | undefined> = {
  types: "COLUMN=number|category|date|time|text,...",
  monotone: "COLUMN=1|-1,...",
  seeds: "NAME=WORD,WORD,...",
  bundle: "maxConflictRate=SHARE",
};
