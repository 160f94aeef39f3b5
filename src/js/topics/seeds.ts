// Finds where the words of the caller's named topics occur in the corpus.

import { CoppiceError, show } from "../core/errors.js";
import { isRecord, rule } from "../core/options.js";
import { type DocumentReader, documentReader } from "../model/topics/reader.js";
import type { Job } from "../runtime/job.js";
import { eachDocument } from "../text/build/phrases.js";
import { createFormFinder } from "../text/build/stem/forms.js";
import { fold, isUnspaced } from "../text/read/words.js";
import type { PreparedCorpus } from "./prepare.js";

const isWordList = (words: unknown): boolean =>
  Array.isArray(words) && words.length > 0 && Array.from(words).every((word) => typeof word === "string");

export const SEEDS = rule<Readonly<Record<string, readonly string[]>>>(
  "an object with an array of words for each name",
  (seeds) =>
    isRecord(seeds) &&
    !(Symbol.iterator in seeds) &&
    Object.entries(seeds).every(([name, words]) => name !== "" && isWordList(words)),
);

export interface SeededTopic {
  topic: number;
  name: string;
  words: readonly string[];
}

/** Token `tokens[i]` of the corpus seeds `topics[i]`. The tokens rise, and one may seed several topics. */
export interface SeedTokens {
  tokens: Uint32Array;
  topics: Uint16Array;
}

/** Word ids that stand for a seed where they follow each other. */
interface Pattern {
  ids: number[];
  seed: { topic: number; word: string; isFound: boolean };
}

const MOST_WORDS_SHOWN = 20;

const showAll = (words: readonly string[]): string =>
  words.slice(0, MOST_WORDS_SHOWN).map(show).join(", ") + (words.length > MOST_WORDS_SHOWN ? ", ..." : "");

/** Returns a function that gives the runs of ids that a seed can be in the corpus. */
function seedReader({ vocabulary, tokenizer }: PreparedCorpus, reader: DocumentReader, isOrdered: boolean) {
  const stopWords = new Set(tokenizer.stopWords);
  const phrases = tokenizer.phrases ? [...vocabulary.entries()].filter(([, word]) => word.includes(" ")) : [];
  // In a script without spaces, a word may have been joined to the one that it always goes with.
  const inCompounds = (seed: string) => vocabulary.flatMap((word, id) => (word.includes(seed) ? [[id]] : []));
  return (seed: string): number[][] => {
    const ids = reader.readTerm(seed);
    const folded = fold(seed).trim();
    const inPhrases = phrases.filter(([, phrase]) => phrase.split(" ").includes(folded)).map(([id]) => [id]);
    // A phrase that has lost a word to the filters would match far more than was meant.
    const isLost = (part: string): boolean =>
      /\p{L}{2}/u.test(part) && !stopWords.has(part) && reader.read(part).length === 0;
    const known = ids.map((id) => fold(vocabulary[id])).join(" ");
    const isWhole =
      ids.length > 0 && !folded.split(/\s+/).some((part) => !known.includes(part) && isLost(part));
    if (!isWhole) return isUnspaced(folded) ? inCompounds(folded) : inPhrases;
    return [...(isOrdered ? [ids] : ids.map((id) => [id])), ...inPhrases];
  };
}

function reportAbsent(job: Job, seeded: readonly SeededTopic[], seeds: Pattern["seed"][][]): void {
  const reason = "Stop words and rare words are filtered out: see the option text.";
  seeded.forEach(({ name, words }, at) => {
    const absent = seeds[at].filter(({ isFound }) => !isFound).map(({ word }) => word);
    if (absent.length === words.length) {
      const message = `The corpus has none of the seeds of ${show(name)}: ${showAll(absent)}. ${reason}`;
      throw new CoppiceError("INVALID_OPTION", message, { option: "seeds" });
    }
    if (absent.length === 0) return;
    const message = `The corpus lacks some seeds of ${show(name)}: ${showAll(absent)}. ${reason}`;
    job.warn({ code: "UNKNOWN_SEEDS", message });
  });
}

/** Counts have no order, so in those each word of a phrase is a seed. */
export async function findSeeds(
  job: Job,
  corpus: PreparedCorpus,
  seeded: readonly SeededTopic[],
  isOrdered: boolean,
): Promise<SeedTokens> {
  if (seeded.length === 0) return { tokens: new Uint32Array(), topics: new Uint16Array() };
  const runsOf = seedReader(corpus, documentReader(corpus.tokenizer, corpus.vocabulary), isOrdered);
  const inKnownForms = await createFormFinder(corpus.tokenizer, corpus.vocabulary, job);
  const seeds = seeded.map(({ topic, words }) => words.map((word) => ({ topic, word, isFound: false })));
  const byFirstWord = new Array<Pattern[] | undefined>(corpus.vocabulary.length).fill(undefined);
  for (const seed of seeds.flat()) {
    for (const ids of runsOf(inKnownForms(seed.word)))
      byFirstWord[ids[0]] = [...(byFirstWord[ids[0]] ?? []), { ids, seed }];
  }

  const { words, starts } = corpus;
  // A token and a topic are packed into one number, so that they sort together.
  const TOPICS = 2 ** 16;
  const found: number[] = [];
  await eachDocument(starts, job, (document) => {
    const end = starts[document + 1];
    for (let at = starts[document]; at < end; at++) {
      const patterns = byFirstWord[words[at]];
      if (!patterns) continue;
      for (const { ids, seed } of patterns) {
        if (at + ids.length > end || ids.some((id, offset) => words[at + offset] !== id)) continue;
        seed.isFound = true;
        for (let token = at; token < at + ids.length; token++) found.push(token * TOPICS + seed.topic);
      }
    }
  });
  reportAbsent(job, seeded, seeds);
  const pairs = Float64Array.from(found)
    .sort()
    .filter((pair, at, all) => pair !== all[at - 1]);
  return {
    tokens: Uint32Array.from(pairs, (pair) => pair / TOPICS),
    topics: Uint16Array.from(pairs, (pair) => pair % TOPICS),
  };
}
