// Turns a training corpus into word ids and a vocabulary.

import { CoppiceError } from "../core/errors.js";
import { MAX_CORPUS_TOKENS, MAX_DISTINCT_WORDS } from "../core/limits.js";
import { checkDistinct, checkSize, eachCount } from "../frame/counts.js";
import type { Matrix } from "../frame/matrix.js";
import type { TopicHead, TopicParts } from "../model/topics/model.js";
import { checkDocument, notText } from "../model/topics/reader.js";
import type { Job } from "../runtime/job.js";
import type { TextOptions } from "../text/build/options.js";
import { readDocument } from "../text/build/phrases.js";
import { withRecentWords } from "../text/build/recent-words.js";
import { VocabularyBuilder } from "../text/build/vocabulary.js";
import type { WordCounter } from "../text/build/word-counter.js";
import { fold, foldedIds, PLAIN_SPEC } from "../text/read/words.js";
import {
  type Corpus,
  type CorpusEncoder,
  columnWords,
  createCorpusEncoder,
  documentCount,
  type EncodedCorpus,
  encodeCounts,
  isMatrix,
  pieces,
  rowWork,
  walk,
} from "./corpus.js";

export type PreparedCorpus = EncodedCorpus & CorpusHead;

interface CorpusHead extends TopicHead {
  /** The text options as resolved, if any filter ran. */
  text?: Record<string, unknown>;
}

interface CorpusSettings {
  text?: TextOptions;
  maxDocumentTokens?: number;
  /** The model in `continueFrom`. */
  warmStart?: TopicParts;
}

const TOKENS_PER_STEP = 1 << 15;

/** Gives the tokens to `add` in steps, and yields the size of each. */
function* eachToken(tokens: readonly string[], row: number, add: (token: string) => void): Generator<number> {
  for (let start = 0; start < tokens.length; start += TOKENS_PER_STEP) yield addStep(tokens, start, row, add);
}

/** This loop has a function of its own, since it would run slower inside the generator. */
function addStep(
  tokens: readonly string[],
  start: number,
  row: number,
  add: (token: string) => void,
): number {
  const end = Math.min(tokens.length, start + TOKENS_PER_STEP);
  for (let at = start; at < end; at++) {
    const token = tokens[at];
    if (typeof token !== "string") throw notText(token, row);
    if (token.length > 0) add(token);
  }
  return end - start;
}

function countDocuments(job: Job, docs: ArrayLike<unknown>, counter: WordCounter): Promise<void> {
  const addToken = (token: string): void => counter.addVotingWord(token, true);
  return walk(job, docs.length, function* (row) {
    const doc = checkDocument(docs[row], row);
    if (typeof doc !== "string") yield* eachToken(doc, row, addToken);
    else {
      for (const piece of pieces(doc, counter.version)) {
        counter.addText(piece);
        yield piece.length;
      }
    }
    counter.endDocument();
    checkSize(counter.length, MAX_CORPUS_TOKENS, "tokens in the corpus");
    checkSize(counter.words.length, MAX_DISTINCT_WORDS, "distinct words");
  });
}

async function countMatrix(
  job: Job,
  matrix: Matrix,
  counter: WordCounter,
  warmStart?: TopicParts,
): Promise<void> {
  const names = columnWords(matrix, warmStart?.vocabulary);
  await walk(job, matrix.shape[0], (row) => {
    eachCount(matrix, row, "word id", (column, count) => {
      for (let token = 0; token < count; token++) counter.addVotingWord(names[column], false);
    });
    counter.endDocument();
    return [rowWork(matrix, row)];
  });
}

/** Why no word is left, for each filter that can remove the last one. */
const EMPTIED_BY = {
  stopWords: "every word is a stop word or a number. Set text.stopWords to false to keep stop words",
  minDocuments: "no word is in as many documents as text.minDocuments asks",
  maxDocumentShare: "every word is in more of the documents than text.maxDocumentShare allows",
};

/** Gives each new word the next id, after the words of a warm start, which match without regard to case. */
function numberWords(first: readonly string[] = []) {
  const vocabulary = first.slice();
  const ids = new Map(vocabulary.map((word, id) => [word, id]));
  const folded = foldedIds(first);
  function idOf(word: string): number {
    let id = ids.get(word) ?? (folded.size > 0 ? folded.get(fold(word)) : undefined);
    if (id === undefined) {
      id = vocabulary.push(word) - 1;
      checkSize(vocabulary.length, MAX_DISTINCT_WORDS, "distinct words");
      ids.set(word, id);
    }
    return id;
  }
  return { vocabulary, idOf: withRecentWords(vocabulary, idOf) };
}

/** Reads tokens or counts in one pass, which is enough when no word is filtered out. */
async function readUnfiltered(
  job: Job,
  corpus: Corpus,
  encoder: CorpusEncoder,
  { warmStart }: CorpusSettings,
): Promise<CorpusHead> {
  const { vocabulary, idOf } = numberWords(warmStart?.vocabulary);
  if (isMatrix(corpus)) {
    await encodeCounts(job, corpus, columnWords(corpus, warmStart?.vocabulary).map(idOf), encoder);
  } else {
    const add = (token: string): void => encoder.add(idOf(token));
    await walk(job, corpus.length, function* (row) {
      const doc = checkDocument(corpus[row], row);
      if (typeof doc !== "string") yield* eachToken(warmStart?.reader.joinPhrases(doc) ?? doc, row, add);
      encoder.endDocument();
    });
  }
  return { vocabulary, tokenizer: warmStart?.tokenizer ?? PLAIN_SPEC };
}

/** Counts the words, chooses the vocabulary from those counts, and then encodes the words that are kept. */
async function readFiltered(
  job: Job,
  corpus: Corpus,
  encoder: CorpusEncoder,
  { text, warmStart }: CorpusSettings,
): Promise<CorpusHead> {
  const inherited = warmStart && { spec: warmStart.tokenizer, vocabulary: warmStart.vocabulary };
  const builder = new VocabularyBuilder("topics", text, inherited);
  const { counter } = builder;
  await (isMatrix(corpus)
    ? countMatrix(job, corpus, counter, warmStart)
    : countDocuments(job, corpus, counter));
  const kept = await builder.finish(job);
  if (kept.emptiedBy) {
    throw new CoppiceError("INVALID_DATA", `The filters left no words: ${EMPTIED_BY[kept.emptiedBy]}.`);
  }

  for (const warning of kept.warnings) job.warn(warning);

  const stopWords = new Set(kept.spec.stopWords);
  const { vocabulary, idOf } = numberWords(
    warmStart?.vocabulary.filter((word) => !stopWords.has(fold(word))),
  );
  const ids = kept.places.slice();
  const keptIds = kept.vocabulary.map(idOf);
  for (let word = 0; word < ids.length; word++) if (ids[word] >= 0) ids[word] = keptIds[ids[word]];
  const stream = counter.stream();
  const add = (word: number): void => {
    if (ids[word] >= 0) encoder.add(ids[word]);
  };
  await walk(job, documentCount(corpus), (row) => {
    readDocument(stream, row, kept.phrases, add);
    encoder.endDocument();
    return [stream.starts[row + 1] - stream.starts[row]];
  });
  return { vocabulary, tokenizer: kept.spec, text: kept.resolved };
}

const hasText = (corpus: Corpus): boolean =>
  !isMatrix(corpus) && Array.prototype.some.call(corpus, (doc) => typeof doc === "string" && doc !== "");

export async function prepareCorpus(
  job: Job,
  corpus: Corpus,
  settings: CorpusSettings,
): Promise<PreparedCorpus> {
  const { text, maxDocumentTokens } = settings;
  if (isMatrix(corpus)) checkDistinct(corpus.names ?? []);
  const encoder = await createCorpusEncoder(job, corpus, maxDocumentTokens);
  const head = await (text || settings.warmStart?.tokenizer.stem || hasText(corpus)
    ? readFiltered
    : readUnfiltered)(job, corpus, encoder, settings);
  const encoded = encoder.finish();
  if (encoded.words.length === 0) {
    throw new CoppiceError("INVALID_DATA", "The corpus is empty: no document has a word.");
  }
  if (encoder.cut > 0) {
    const message = `${encoder.cut} of the documents had more than maxDocumentTokens (${maxDocumentTokens}) and were cut.`;
    job.warn({ code: "DOCUMENTS_CUT", message });
  }
  return { ...encoded, ...head };
}
