// Turns the texts of a column into what the linear part is trained on. `dataset/texts.rs` describes it.

import { countTokens, createWordLister, termsOf, tokenValue } from "../read/terms.js";
import type { TokenizerSpec } from "../read/words.js";

/** Lists of numbers, end to end. */
interface Lists {
  ends: Uint32Array;
  items: Uint32Array;
}

/** Some rows, and the tokens that they are the first to use. */
export interface CorpusPiece {
  rows: Lists;
  values: Float32Array;
  tokens: Lists;
}

/** A map holds at most 2 ** 24 keys. Tokens that are first seen after this many are rare, and are left out. */
const MOST_TOKENS = 2 ** 21;

const packed = ({ ends, items }: Record<keyof Lists, number[]>): Lists => ({
  ends: new Uint32Array(ends),
  items: new Uint32Array(items),
});

/** Gives a function that takes the column's texts in order, some at a time. */
export function createCorpusWriter(spec: TokenizerSpec, vocabulary: readonly string[]) {
  const listWords = createWordLister(spec, vocabulary);
  const ids = new Map<string, number>();
  const termCounts: number[] = [];
  return (texts: readonly string[]): CorpusPiece => {
    const [rows, tokens] = [0, 1].map(() => ({ ends: [] as number[], items: [] as number[] }));
    const values: number[] = [];
    for (const text of texts) {
      const first = values.length;
      let total = 0;
      for (const [token, count] of countTokens(listWords(text))) {
        let id = ids.get(token);
        if (id === undefined && ids.size < MOST_TOKENS) {
          const terms = termsOf(token);
          id = termCounts.push(terms.length) - 1;
          // A slice of a string can keep all of it alive; this makes a copy.
          ids.set(token.length > 12 ? [...token].join("") : token, id);
          tokens.ends.push(tokens.items.push(...terms));
        }
        total += count * (id === undefined ? termsOf(token).length : termCounts[id]);
        if (id !== undefined) values[rows.items.push(id) - 1] = count;
      }
      for (let at = first; at < values.length; at++) values[at] = tokenValue(values[at], total);
      rows.ends.push(values.length);
    }
    return { rows: packed(rows), values: new Float32Array(values), tokens: packed(tokens) };
  };
}
