// Turns a training corpus into word ids and a vocabulary.

import { CoppiceError } from "../errors.js";
import { MAX_CORPUS_TOKENS, MAX_DISTINCT_WORDS } from "../limits.js";
import type { TopicHead, TopicParts } from "../model/topic-model.js";
import { checkDocument, notText } from "../model/topic-reader.js";
import type { Matrix } from "../tables/matrix.js";
import { type Phrases, readDocument } from "../text/phrases.js";
import { fold, PLAIN_SPEC } from "../text/tokenizer.js";
import { type TextOptions, VocabularyBuilder } from "../text/vocabulary.js";
import type { WordCounter } from "../text/word-counter.js";
import type { Job } from "../workers/job.js";
import {
  type Corpus,
  columnNames,
  countTokens,
  documentCount,
  type Encoded,
  Encoder,
  isMatrix,
  pieces,
  rowWork,
  walk,
} from "./corpus.js";
import { checkDistinct, checkSize, eachCount } from "./counts.js";

export interface Prepared extends Encoded, TopicHead {
  /** The text options as resolved, if any filter ran. */
  text?: Record<string, unknown>;
}

interface Settings {
  text?: TextOptions;
  maxDocumentTokens?: number;
  previous?: TopicParts;
}

/** A vocabulary, and where each word of the input is in it, or -1. */
interface Words extends TopicHead {
  places: Int32Array;
  phrases?: Phrases;
  text?: Record<string, unknown>;
}

const TOKENS_A_STEP = 1 << 15;

/** Says whether any document was text. */
async function countDocuments(job: Job, docs: ArrayLike<unknown>, counter: WordCounter, votes: boolean) {
  let sawText = false;
  const addToken = votes ? counter.addVotingWord : counter.addWord;
  function addTokens(tokens: readonly string[], start: number, row: number): number {
    const end = Math.min(tokens.length, start + TOKENS_A_STEP);
    for (let at = start; at < end; at++) {
      const token = tokens[at];
      if (typeof token !== "string") throw notText(token, row);
      if (token !== "") addToken(token, true);
    }
    return end - start;
  }
  await walk(job, docs.length, function* (row) {
    const doc = checkDocument(docs[row], row);
    if (typeof doc === "string") {
      sawText ||= doc !== "";
      for (const piece of pieces(doc)) {
        counter.addText(piece);
        yield piece.length;
      }
    } else {
      for (let start = 0; start < doc.length; start += TOKENS_A_STEP) yield addTokens(doc, start, row);
    }
    counter.endDocument();
    checkSize(counter.length, MAX_CORPUS_TOKENS, "tokens in the corpus");
    checkSize(counter.words.length, MAX_DISTINCT_WORDS, "distinct words");
  });
  return sawText;
}

async function countMatrix(job: Job, matrix: Matrix, names: string[], counter: WordCounter): Promise<void> {
  await walk(job, matrix.shape[0], (row) => {
    eachCount(matrix, row, "word id", (column, count) => {
      for (let token = 0; token < count; token++) counter.addVotingWord(names[column], false);
    });
    counter.endDocument();
    return [rowWork(matrix, row)];
  });
}

const EMPTIED_BY = {
  stopWords: "every word is a stop word or a number. Set text.stopWords to false to keep stop words",
  minDocuments: "no word is in as many documents as text.minDocuments asks",
  maxDocumentShare: "every word is in more of the documents than text.maxDocumentShare allows",
};

async function filterWords(job: Job, builder: VocabularyBuilder): Promise<Words> {
  const { spec, vocabulary, places, phrases, resolved, emptiedBy } = await builder.finish(() =>
    job.breathe(),
  );
  if (emptiedBy)
    throw new CoppiceError("INVALID_DATA", `The filters left no words: ${EMPTIED_BY[emptiedBy]}.`);
  return { tokenizer: spec, vocabulary, places, phrases, text: resolved };
}

const keepWords = (vocabulary: string[], previous?: TopicParts): Words => ({
  tokenizer: previous?.tokenizer ?? PLAIN_SPEC,
  vocabulary: vocabulary.slice(),
  places: new Int32Array(vocabulary.length).map((_, place) => place),
});

/** The previous model's words keep their order, unless they have become stop words, and new ones follow. */
function appendToPrevious(words: Words, previous: TopicParts): Words {
  const stopWords = new Set(words.text ? words.tokenizer.stopWords : []);
  const vocabulary = previous.vocabulary.filter((word) => !stopWords.has(fold(word)));
  const ids = new Map(vocabulary.map((word, id) => [word, id]));
  const moved = words.vocabulary.map((word) => ids.get(word) ?? vocabulary.push(word) - 1);
  return { ...words, vocabulary, places: words.places.map((place) => (place < 0 ? -1 : moved[place])) };
}

export async function prepareCorpus(job: Job, corpus: Corpus, settings: Settings): Promise<Prepared> {
  const { text, previous, maxDocumentTokens } = settings;
  const inherited = previous && { spec: previous.tokenizer, vocabulary: previous.vocabulary };
  const builder = new VocabularyBuilder("topics", text, inherited);
  const { counter } = builder;
  let words: Words;
  let tokens: number;
  if (isMatrix(corpus)) {
    const names = columnNames(corpus);
    checkDistinct(names);
    tokens = await countTokens(job, corpus);
    if (text) await countMatrix(job, corpus, names, counter);
    words = text ? await filterWords(job, builder) : keepWords(names, previous);
  } else {
    const sawText = await countDocuments(job, corpus, counter, text !== undefined);
    tokens = counter.length;
    words = sawText || text ? await filterWords(job, builder) : keepWords(counter.words, previous);
  }
  if (tokens === 0) throw new CoppiceError("INVALID_DATA", "The corpus is empty: no document has a word.");
  if (previous) words = appendToPrevious(words, previous);

  const { places, phrases = new Map(), ...head } = words;
  const encoder = new Encoder(documentCount(corpus), tokens);
  const stream = counter.stream();
  const add = (word: number, count = 1): void => {
    if (places[word] >= 0) encoder.add(places[word], count);
  };
  let cut = 0;
  await walk(job, documentCount(corpus), (row) => {
    if (isMatrix(corpus) && !text) eachCount(corpus, row, "word id", add);
    else readDocument(stream, row, phrases, add);
    // Counts have no order, and their first tokens would be those of the lowest ids.
    if (encoder.endDocument(maxDocumentTokens, isMatrix(corpus) ? "spaced" : "first")) cut++;
    return [isMatrix(corpus) ? rowWork(corpus, row) : stream.starts[row + 1] - stream.starts[row]];
  });
  if (cut > 0) {
    const message = `${cut} of the documents had more than maxDocumentTokens (${maxDocumentTokens}) and were cut.`;
    job.warn({ code: "DOCUMENTS_CUT", message });
  }
  return { ...encoder.finish(), ...head };
}
