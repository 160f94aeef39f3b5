// Finds the phrases that a topic's top words form in its documents, as they were written.

import { isUnspaced } from "../text/read/words.js";

/** A phrase is saved with the model, so this many documents must have it. */
const LEAST_DOCUMENTS = 5;
const MOST_WORDS = 3;

/** What may lie between two words of a phrase: a space or hyphen, or a short word as in "rule of law". */
const LINK = /^(?:[ -]?| \p{L}{1,3} )$/u;

const isSpacedLetter = (character: string): boolean =>
  /[\p{L}\p{M}\p{N}_]/u.test(character) && !isUnspaced(character);

export interface Phrase {
  text: string;
  /** The places of its words among the top words. */
  words: number[];
  documents: number;
}

/** Where the words occur whole in a text, from left to right, and the longer first. */
function occurrences(text: string, words: readonly string[]) {
  const found: { word: number; start: number; end: number }[] = [];
  const isGlued = (at: number): boolean =>
    isSpacedLetter(text.charAt(at - 1)) && isSpacedLetter(text.charAt(at));
  words.forEach((spelling, word) => {
    for (
      let start = text.indexOf(spelling);
      start >= 0 && spelling;
      start = text.indexOf(spelling, start + 1)
    ) {
      const end = start + spelling.length;
      if (!isGlued(start) && !isGlued(end)) found.push({ word, start, end });
    }
  });
  return found.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Particles are stop words, but "top up" and "log in" mean little without theirs. */
const PARTICLE = /[ -](?:up|out|off|(?<=\b(?:log|sign|check|opt)\p{L}{0,4}.)in)(?![\p{L}\p{N}])/uy;

/** The term, with the particle that follows it in half of the texts that have it, if there is one. */
export function withParticle(texts: readonly string[], term: string): string {
  const followers = texts.flatMap((text) =>
    occurrences(text, [term])
      .slice(0, 1)
      .map(({ end }) => {
        PARTICLE.lastIndex = end;
        return PARTICLE.exec(text)?.[0].slice(1);
      }),
  );
  const least = Math.max(LEAST_DOCUMENTS, followers.length / 2);
  const particle = followers.find((one) => one && followers.filter((other) => other === one).length >= least);
  return particle ? `${term} ${particle}` : term;
}

/** Texts and words must be folded. Also gives how many of the texts have each word. */
export function findLabelPhrases(texts: Iterable<string>, words: readonly string[]) {
  const phrases = new Map<string, Phrase & { last: string }>();
  const documents = words.map(() => 0);
  for (const text of texts) {
    const found = occurrences(text, words);
    for (const word of new Set(found.map((one) => one.word))) documents[word]++;
    found.forEach(({ word, start }, first) => {
      const run = [word];
      for (let at = first + 1; at < found.length && run.length < MOST_WORDS; at++) {
        const [before, next] = [found[at - 1], found[at]];
        const gap = next.start - before.end;
        if (gap < 0 || gap > 5 || run.includes(next.word) || !LINK.test(text.slice(before.end, next.start)))
          break;
        run.push(next.word);
        const written = text.slice(start, next.end);
        const phrase = phrases.get(written) ?? { text: written, words: [...run], documents: 0, last: "" };
        if (phrase.last !== text) phrase.documents++;
        phrase.last = text;
        phrases.set(written, phrase);
      }
    });
  }
  const shared: Phrase[] = [...phrases.values()].filter((phrase) => phrase.documents >= LEAST_DOCUMENTS);
  return { phrases: shared, documents };
}
