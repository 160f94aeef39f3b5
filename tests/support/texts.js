// Generated texts whose words have known effects.

import { randomStream } from "./random.js";
import { normal, pick } from "./tables.js";

const random = randomStream(99);
const letter = () => String.fromCharCode(97 + Math.floor(26 * random()));

/** Words of five to eight random letters, and a normal effect for each. */
export const WORDS = Array.from({ length: 600 }, () =>
  Array.from({ length: 5 + 4 * random() }, letter).join(""),
);
export const EFFECTS = new Map(WORDS.map((word) => [word, normal(random)]));

export const someWords = (random, count, from = WORDS) =>
  Array.from({ length: count }, () => pick(random, from));

/** A text of `words`, and the sum of their effects, scaled to a variance of about 1. */
export function scoredText(random, words = WORDS.slice(0, 120)) {
  const chosen = someWords(random, 6, words);
  return {
    text: chosen.join(" "),
    score: chosen.reduce((sum, word) => sum + EFFECTS.get(word), 0) / Math.sqrt(6),
  };
}

/** A text of which about half is from the 30 words of one of `themes`, and the rest from words that all share. */
export function themedText(random, themes) {
  const theme = Math.floor(themes * random());
  const own = WORDS.slice(30 * theme, 30 * theme + 30);
  const words = Array.from({ length: 5 }, () => pick(random, random() < 0.45 ? own : WORDS));
  return { text: words.join(" "), y: `theme ${theme}` };
}
