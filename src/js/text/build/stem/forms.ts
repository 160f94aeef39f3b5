// Groups the words that share a stem. One form of each group, its headword, stands for all of them.

import type { Yielder } from "../../../core/pacing.js";
import { createFormReader, fold, type TokenizerSpec } from "../../read/words.js";
import { languageOf } from "../language.js";
import type { HeadwordOf, Phrases } from "../phrases.js";
import { commonestFirst, type WordCounter } from "../word-counter.js";
import { loadStemmers, type Stemmer } from "./stemmers.js";

/** The tokenizer and words of the model that training continues from. */
export interface Inherited {
  spec: TokenizerSpec;
  vocabulary: readonly string[];
}

const WORDS_BETWEEN_YIELDS = 2048;

/** The id of the headword that a continued model has for each of its words and forms, by folded spelling. */
function inheritedHeadwords(counter: WordCounter, { spec, vocabulary }: Inherited): Map<string, number> {
  const wordOf = createFormReader(spec);
  const spellings = new Map(vocabulary.map((word) => [fold(word), word]));
  const headwords = new Map<string, number>();
  for (const entry of [
    ...spellings.keys(),
    ...(spec.forms ?? []).flat(),
    ...(spec.stopPhrases ?? []).flat(),
  ]) {
    for (const form of entry.split(" ")) {
      const headword = wordOf(form);
      if (form) headwords.set(form, counter.idOf(spellings.get(headword) ?? headword));
    }
  }
  return headwords;
}

/**
 * The headword is the commonest form, or the one that a continued model has. A word that is not `usable`
 * stands alone. The first of `stemmers` serves the words whose own language has none.
 */
export async function findHeadwords(
  counter: WordCounter,
  stemmers: ReadonlyMap<string, Stemmer>,
  usable: (word: string) => boolean,
  inherited: Inherited | undefined,
  yielder: Yielder,
): Promise<HeadwordOf> {
  const { words, vote } = counter;
  const settled = inherited ? inheritedHeadwords(counter, inherited) : new Map<string, number>();
  const byStem = new Map<string, number>();
  let done = 0;
  for (const stem of stemmers.values()) {
    for (const [form, headword] of settled) {
      const key = stem(form);
      if (usable(form) && !byStem.has(key)) byStem.set(key, headword);
      if (++done % WORDS_BETWEEN_YIELDS === 0) await yielder.yieldIfDue();
    }
  }

  const [mainStemmer] = stemmers.values();
  const headwords = Int32Array.from(words.keys());
  for (const word of commonestFirst(counter, [...words.keys()])) {
    const form = fold(words[word]);
    // Names such as "c++" and codes such as "ps5" have no endings to cut.
    const hasStem = /^[\p{L}\p{M}-]{1,64}$/u.test(form) && usable(form);
    const key = hasStem && ((stemmers.get(vote.languageOfWord(word)) ?? mainStemmer)(form) || form);
    headwords[word] = settled.get(form) ?? (key ? byStem.get(key) : undefined) ?? word;
    if (key && !byStem.has(key)) byStem.set(key, headwords[word]);
    if (++done % WORDS_BETWEEN_YIELDS === 0) await yielder.yieldIfDue();
  }
  return (word) => (word < headwords.length ? headwords[word] : word);
}

/** Gives a function that replaces each word that a stemmed model has not seen by its form that the model has. */
export async function createFormFinder(
  spec: TokenizerSpec,
  vocabulary: readonly string[],
  yielder: Yielder,
): Promise<(text: string) => string> {
  if (!spec.stem) return (text) => text;
  const stemmers = await loadStemmers(spec.stem.flatMap((tag) => languageOf(tag) ?? []));
  const stemsOf = (word: string) => Array.from(stemmers, ([language, stem]) => `${language} ${stem(word)}`);
  const forms = new Set([...vocabulary, ...(spec.forms ?? []).flat()].flatMap((one) => fold(one).split(" ")));
  const byStem = new Map<string, string>();
  let done = 0;
  for (const form of forms) {
    for (const stem of stemsOf(form)) if (!byStem.has(stem)) byStem.set(stem, form);
    if (++done % WORDS_BETWEEN_YIELDS === 0) await yielder.yieldIfDue();
  }
  const stopWords = new Set(spec.stopWords);
  const formOf = (word: string): string | undefined =>
    forms.has(word) || stopWords.has(word)
      ? word
      : stemsOf(word).flatMap((stem) => byStem.get(stem) ?? [])[0];
  return (text) => fold(text).replace(/[\p{L}\p{M}]+/gu, (word) => formOf(word) ?? word);
}

/**
 * The `forms` of a tokeniser: those of the headwords in `needed`, of the phrases and their words, and all
 * that a continued model has.
 */
export function listForms(
  { words }: WordCounter,
  headwordOf: HeadwordOf,
  needed: Set<number>,
  phrases: Phrases,
  inherited: readonly string[][] = [],
): string[][] {
  const forms = new Map(inherited.map((list) => [list[0], new Set(list)]));
  const add = (word: string, form: string): void => {
    const headword = fold(word);
    forms.set(headword, (forms.get(headword) ?? new Set([headword])).add(fold(form)));
  };
  const inPhrases = new Set<number>();
  for (const [first, followers] of phrases) {
    for (const [second, phrase] of followers) {
      const pair = [first, second].map(headwordOf);
      for (const headword of pair) inPhrases.add(headword);
      if (words[phrase].includes(" ")) add(words[phrase], pair.map((word) => words[word]).join(" "));
    }
  }
  words.forEach((form, word) => {
    const headword = headwordOf(word);
    if (headword !== word && (needed.has(headword) || inPhrases.has(headword))) add(words[headword], form);
  });
  return Array.from(forms.values(), (list) => [...list]).filter((list) => list.length > 1);
}
