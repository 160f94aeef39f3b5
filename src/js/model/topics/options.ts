import { CoppiceError } from "../../core/errors.js";
import { MAX_TOPIC_ITERATIONS } from "../../core/limits.js";
import { integer, isListOf, numberWhere, type OptionsOf, option, rule } from "../../core/options.js";
import type { SAVE_OPTIONS } from "../file.js";

export const STRINGS = rule<readonly string[]>(
  "an array of strings",
  (list) => Array.isArray(list) && isListOf([...list], "string"),
);

export const TOPIC_SAVE_OPTIONS = {
  /**
   * A name for each topic, which the loaded model has as `names`. An empty one leaves the topic its label.
   * @default the names that the model has
   */
  names: option(STRINGS),
};

export type TopicSaveOptions = OptionsOf<typeof SAVE_OPTIONS & typeof TOPIC_SAVE_OPTIONS>;

export const TOP_WORDS_OPTIONS = {
  /** The most words to list. */
  count: option(integer(0, Number.MAX_SAFE_INTEGER), { default: 10 }),
  /** Below 1 (try 0.6), it favours words that are rare in other topics. */
  relevance: option(
    numberWhere("a number from 0 to 1", (weight) => weight >= 0 && weight <= 1),
    { default: 1 },
  ),
};

export type TopWordsOptions = OptionsOf<typeof TOP_WORDS_OPTIONS>;

export const INFER_OPTIONS = {
  /**
   * The most sweeps over a long document under LDA. Other mixtures are exact.
   * @default 60, or 40 more than a `burnIn` that is given
   */
  iterations: option(integer(1, MAX_TOPIC_ITERATIONS)),
  /**
   * The first sweeps, which `inferTopics` leaves out of a sampled perplexity.
   * @default a third of `iterations`
   */
  burnIn: option(integer(0, MAX_TOPIC_ITERATIONS - 1)),
  /** No mixture depends on it. It is accepted so that `infer` and `inferTopics` can share their options. */
  seed: option(integer(0, Number.MAX_SAFE_INTEGER), { default: 0 }),
};

export interface InferOptions extends OptionsOf<typeof INFER_OPTIONS> {}

export function resolveSweeps(options: Omit<InferOptions, "seed">): { iterations: number; burnIn: number } {
  const iterations = options.iterations ?? (options.burnIn ?? 20) + 40;
  const burnIn = options.burnIn ?? Math.floor(iterations / 3);
  if (burnIn < iterations) return { iterations, burnIn };
  throw new CoppiceError(
    "INVALID_OPTION",
    `burnIn (${burnIn}) must be less than iterations (${iterations}).`,
    { option: "burnIn" },
  );
}
