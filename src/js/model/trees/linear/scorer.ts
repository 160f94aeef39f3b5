// Scores and explains texts with a model's linear part.

import type { SchemaColumn } from "../../../schema/schema.js";
import { countTokens, createWordLister, eachToken, termsOf, tokenValue } from "../../../text/read/terms.js";
import { isUnspaced, type TokenizerSpec } from "../../../text/read/words.js";
import { checkFile } from "../../file.js";
import { type LinearColumn, readLinearSection } from "./section.js";

/** What a text adds to one margin, and the shares of its words in that. */
export interface TextEffects {
  total: number;
  words: Map<string, { count: number; effect: number }>;
}

/** The linear part of one text column. */
export class TextScorer {
  #list?: (text: string) => string[];

  /** `index` is the column's place among all of the model's. */
  constructor(
    readonly index: number,
    private readonly column: SchemaColumn,
    readonly linear: LinearColumn,
  ) {}

  #words(text: string): string[] {
    this.#list ??= createWordLister(
      this.column.tokenizer as TokenizerSpec,
      this.column.vocabulary as string[],
    );
    return this.#list(text);
  }

  #eachWeight(counts: Map<string, number>, visit: (output: number, effect: number, token: string) => void) {
    const { step, weights } = this.linear;
    let total = 0;
    const tokens = Array.from(counts, ([token, count]) => {
      const terms = termsOf(token);
      total += count * terms.length;
      return { token, count, terms };
    });
    for (const { token, count, terms } of tokens) {
      const value = step * tokenValue(count, total);
      for (const term of terms) {
        const pairs = weights.get(term);
        for (let at = 0; pairs && at < pairs.length; at += 2) visit(pairs[at], value * pairs[at + 1], token);
      }
    }
  }

  /** What the `texts` give each output, in row-major order. */
  margins(texts: string[], outputs: number): Float64Array {
    const margins = new Float64Array(texts.length * outputs);
    for (let row = 0; row < texts.length; row++) {
      this.#eachWeight(countTokens(this.#words(texts[row])), (output, effect) => {
        margins[row * outputs + output] += effect;
      });
    }
    return margins;
  }

  /** Shares what the text gives one output, times `sign`, among its words. A word has the effects of its n-grams. */
  explain(text: string, output: number, sign: number): TextEffects {
    const words = this.#words(text);
    const counts = countTokens(words);
    const ofToken = new Map<string, number>();
    let total = 0;
    this.#eachWeight(counts, (own, effect, token) => {
      if (own !== output) return;
      total += sign * effect;
      ofToken.set(token, (ofToken.get(token) ?? 0) + sign * effect);
    });
    const effects: TextEffects["words"] = new Map();
    const shown: { effect: number }[] = [];
    // For each word, the entry of each character. The segmenter only groups the effects, so it changes no score.
    const entries = words.map((word) => {
      const parts = isUnspaced(word) ? Array.from(segments(word), ({ segment }) => segment) : [word];
      return parts.flatMap((part) => {
        const entry = effects.get(part) ?? { count: 0, effect: 0 };
        effects.set(part, entry);
        entry.count++;
        shown.push(entry);
        return new Array<typeof entry>(part.length).fill(entry);
      });
    });
    eachToken(words, (token, word, at) => {
      const sharers = word < 0 ? shown : [entries[word][at]];
      for (const entry of sharers)
        entry.effect += (ofToken.get(token) ?? 0) / (counts.get(token) as number) / sharers.length;
    });
    return { total, words: effects };
  }
}

let segmenter: Intl.Segmenter | undefined;

function segments(run: string): Iterable<{ segment: string }> {
  segmenter ??= Intl.Segmenter && new Intl.Segmenter("en", { granularity: "word" });
  return segmenter?.segment(run) ?? [{ segment: run }];
}

/** A scorer for each text column that has weights. */
export function textScorers(columns: SchemaColumn[], outputs: number, section?: Uint8Array): TextScorer[] {
  if (!section) return [];
  const texts = columns.flatMap(({ type }, index) => (type === "text" ? index : []));
  const parts = readLinearSection(section, outputs);
  checkFile(parts.length <= texts.length, "its linear part does not fit its columns");
  return parts.flatMap((part, at) =>
    part.weights.size > 0 ? new TextScorer(texts[at], columns[texts[at]], part) : [],
  );
}
