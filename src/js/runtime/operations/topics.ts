// The calls that train topics and infer them.

import type { TopicCounts } from "../../core/topic-counts.js";

/** Document `d` is `words[starts[d]..starts[d + 1]]`, and every word is below `vocabulary`. */
interface CorpusRequest {
  words: Uint32Array;
  starts: Uint32Array;
  vocabulary: number;
}

export interface TopicOperations {
  trainTopics: {
    request: {
      corpus: CorpusRequest;
      options: {
        /** One for each topic: fixed, or where learning starts. */
        alpha: number[];
        learnAlpha: boolean;
        beta: number;
        iterations?: number;
        sampler: "auto" | "gibbs" | "lightlda" | "dense" | "sparse";
        mhSteps: number;
        likelihoodInterval: number;
        seed: number;
      };
      /** The topics section of a model to start from, and its id for each word of the corpus. */
      warmStart?: { section: Uint8Array; ids: Uint32Array };
    };
    reply: {
      words: TopicCounts;
      documents: TopicCounts;
      alpha: number[];
      history: {
        iteration: number;
        likelihood: { document: number; word: number; normaliser: number };
        tokensPerSecond: number;
      }[];
      kernel: "plain" | "dense" | "sparse" | "lightlda";
      finishedEarly: boolean;
    };
  };
  /** The coherence of each topic's words on the corpus of `trainTopics`. */
  topicCoherence: { request: { topWords: number[][] }; reply: number[] };
  inferTopics: {
    request: { corpus: CorpusRequest; section: Uint8Array; iterations: number; burnIn: number; seed: number };
    reply: { mixtures: Float64Array; perplexity: number; history: number[] };
  };
}
