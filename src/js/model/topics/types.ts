import type { Csr } from "../../core/types.js";
import type { Model } from "../file.js";
import type { InferOptions, TopicSaveOptions, TopWordsOptions } from "./options.js";

/** Text is tokenised; an array is taken as the tokens. */
export type Doc = string | readonly string[] | null | undefined;

export interface TopWord {
  word: string;
  /** The probability of the word, given the topic. */
  probability: number;
  count: number;
}

/** What training found for each document. Document `i` is the `i`th of the input, empty ones included. */
export interface TopicTraining {
  mixture(document: number): number[];
  /** Documents by topics, row-major. */
  mixtures(): Float64Array;
  documentTopicCounts(): Csr;
  /** The documents with the largest share of the topic. `count` defaults to 10. */
  topDocuments(topic: number, count?: number): { document: number; share: number }[];
  /** For each topic, the mean NPMI of its ten commonest words: -1 to 1, and higher reads better. */
  readonly coherence: number[];
}

export interface TopicModel extends Model {
  readonly kind: "topics";
  readonly topics: number;
  /** For each topic, its seeds' name, the name that was saved, or a short label from the corpus. */
  readonly names: string[];
  readonly vocabulary: string[];
  readonly alpha: number[];
  readonly beta: number;
  /** The topic's commonest words, or with `relevance` its most distinctive ones. */
  topWords(topic: number, options?: TopWordsOptions): TopWord[];
  /** The share of each topic. It sums to 1, and is the prior where no word is known. */
  infer(doc: Doc, options?: InferOptions): number[];
  /** The tokens that `infer` uses. */
  knownWords(doc: Doc): string[];
  /** The tokens in each topic. */
  topicTotals(): number[];
  /** Words by topics. */
  wordTopicCounts(): Csr;
  /** `bytes` is the size of `save()`. */
  stats(): { words: number; tokens: number; nonZero: number; bytes: number };
  save(options?: TopicSaveOptions): Uint8Array<ArrayBuffer>;
  /** On freshly trained models only. */
  readonly training?: TopicTraining;
}
