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
  const words = linear.flatMap((text) => [...text.values()].map(({ effect }) => effect));
  const all = new Float64Array(effects.length + words.length);
  all.set(effects);
  all.set([...words, effects[effects.length - 1]], effects.length - 1);
  return all;
}

/** Sums by column the `effects` of a row's `features`, and of the words in `linear`, as `withWords` lists them. */
export function contributions(
  columns: SchemaColumn[],
  cells: Cell[],
  features: Float64Array,
  effects: Float64Array,
  linear: TextEffects[],
): Contribution[] {
  let [at, wordAt] = [0, features.length];
  return columns.map((column, index) => {
    const vocabulary = column.type === "text" ? column.vocabulary : undefined;
    const byWord: TextEffects = linear[index] ?? new Map();
    let effect = 0;
    for (const word of byWord.values()) {
      word.effect = effects[wordAt++];
      effect += word.effect;
    }
    for (let part = 0; part < featureCount(column); part++, at++) {
      effect += effects[at];
      if (!vocabulary || effects[at] === 0) continue;
      const known = byWord.get(vocabulary[part]) ?? { count: features[at], effect: 0 };
      known.effect += effects[at];
      byWord.set(vocabulary[part], known);
    }
    const words = [...byWord].flatMap(([word, own]) => (own.effect === 0 ? [] : { word, ...own }));
    // The words that the text has come first, and then the strongest effects.
    words.sort((a, b) => Math.sign(b.count) - Math.sign(a.count) || Math.abs(b.effect) - Math.abs(a.effect));
    return { feature: column.name, value: plainCell(cells[index]), effect, ...(vocabulary && { words }) };
  });
}
