import type { Cell } from "../../core/types.js";
import { isMissing } from "../../schema/read/cells.js";
import { featureCount, type SchemaColumn } from "../../schema/schema.js";
import type { TextEffects } from "./linear/scorer.js";
import type { Contribution } from "./types.js";

/** Gives the cell in a form that `JSON.stringify` can write. */
function plainCell(cell: Cell): Cell {
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell);
  return isMissing(cell) ? null : cell;
}

/** The trees' effects, with those of the linear part's words put before the baseline, which is the last. */
export function withWords(effects: Float64Array, linear: TextEffects[]): Float64Array {
  const words = linear.flatMap((text) => [...text.words.values()].map(({ effect }) => effect));
  const all = new Float64Array(effects.length + words.length);
  all.set(effects);
  all.set([...words, effects[effects.length - 1]], effects.length - 1);
  return all;
}

/** Gives the words of `linear` the `effects`, in the order in which `withWords` lists them. */
export function setWords(linear: TextEffects[], effects: Float64Array): void {
  let at = 0;
  linear.forEach((text) => {
    text.total = 0;
    for (const word of text.words.values()) {
      word.effect = effects[at++];
      text.total += word.effect;
    }
  });
}

/** Sums the `effects` of a row's `features` by column. `linear` has the linear part's effects, by column. */
export function contributions(
  columns: SchemaColumn[],
  cells: Cell[],
  features: Float64Array,
  effects: Float64Array,
  linear: TextEffects[],
): Contribution[] {
  let at = 0;
  return columns.map((column, index) => {
    const vocabulary = column.type === "text" ? column.vocabulary : undefined;
    const byWord: TextEffects["words"] = linear[index]?.words ?? new Map();
    let effect = 0;
    for (let part = 0; part < featureCount(column); part++, at++) {
      effect += effects[at];
      if (!vocabulary || effects[at] === 0) continue;
      const known = byWord.get(vocabulary[part]) ?? { count: features[at], effect: 0 };
      known.effect += effects[at];
      byWord.set(vocabulary[part], known);
    }
    effect += linear[index]?.total ?? 0;
    const words = [...byWord].flatMap(([word, own]) => (own.effect === 0 ? [] : { word, ...own }));
    // The words that the text has come first, and then the strongest effects.
    words.sort((a, b) => Math.sign(b.count) - Math.sign(a.count) || Math.abs(b.effect) - Math.abs(a.effect));
    return { feature: column.name, value: plainCell(cells[index]), effect, ...(vocabulary && { words }) };
  });
}
