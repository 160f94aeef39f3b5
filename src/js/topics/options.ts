import { refuseOption, show } from "../core/errors.js";
import { MAX_CORPUS_TOKENS, MAX_TOPIC_ITERATIONS, MAX_TOPICS } from "../core/limits.js";
import {
  checkOptions,
  either,
  integer,
  isRecord,
  type OptionsOf,
  oneOf,
  option,
  rule,
} from "../core/options.js";
import { type TopicParts, topicModelParts } from "../model/topics/model.js";
import type { TopicModel } from "../model/topics/types.js";
import { RUN_OPTIONS, type RunOptions } from "../runtime/options.js";
import { TEXT_OPTIONS, type TextOptions } from "../text/build/options.js";
import { ALPHA, alphaOfEach, PRIOR } from "./priors.js";
import { SEEDS, type SeededTopic } from "./seeds.js";

/** The most topics for which short texts get a mixture unasked. Beyond it, its start is coarse. */
const MOST_MIXTURE_TOPICS = 512;
const BETA = { lda: 0.01, mixture: 0.2 };

export const TOPIC_OPTIONS = {
  /**
   * How many topics to find; `"auto"` chooses up to 100. The topics of `continueFrom`, the length of `alpha`,
   * or more than 10 `seeds` replace the default.
   */
  topics: option(either(integer(1, MAX_TOPICS), oneOf("auto")), {
    default: 10,
    aliases: ["k", "num_topics", "numTopics", "n_topics", "n_components"],
  }),
  /** A name and a few words or phrases for each topic that you want. These are the first topics. */
  seeds: option(SEEDS, { aliases: ["seed_topic_list", "seed_topics", "anchors"] }),
  /**
   * Sweeps over the corpus. Without it, training stops by itself, after 1,000 at most.
   * @default until the likelihood levels off
   */
  iterations: option(integer(1, MAX_TOPIC_ITERATIONS), {
    aliases: ["passes", "sweeps", "rounds", "max_iter", "n_iter"],
  }),
  /**
   * The prior on each topic of a document: one number, or one for each topic. Given, it is fixed, and the
   * model is LDA. Smaller means fewer topics in a document.
   * @default learned, a value for each topic
   */
  alpha: option(ALPHA, { aliases: ["doc_topic_prior"] }),
  /**
   * The prior on each word of a topic.
   * @default 0.01; for a mixture, 0.2
   */
  beta: option(PRIOR, { aliases: ["eta", "topic_word_prior"] }),
  /**
   * `"mixture"` gives each document one topic, and the others fit LDA. `"gibbs"` picks between its two
   * kernels; `"dense"` and `"sparse"` force one of them.
   */
  sampler: option(oneOf("auto", "mixture", "gibbs", "lightlda", "dense", "sparse"), { default: "auto" }),
  /** For LightLDA: rounds of a word and a document proposal for each token. */
  mhSteps: option(integer(1, 100), { default: 2 }),
  /**
   * Cuts longer documents. It keeps the first tokens that pass the filters; of counts, an even sample.
   * @default no cap
   */
  maxDocumentTokens: option(integer(1, MAX_CORPUS_TOKENS)),
  /** Sweeps between rows of `report.history`; 0 for the last alone. It does not change the model. */
  likelihoodInterval: option(integer(0, MAX_TOPIC_ITERATIONS), { default: 10 }),
  /** The tokeniser's options. Tokens and counts are filtered only if this is given. */
  text: option(rule<TextOptions>("an object", isRecord), { aliases: Object.keys(TEXT_OPTIONS) }),
  /**
   * A model to start from. Its topic numbers, given names, priors and tokeniser carry over, and new words are
   * added. Its counts are dropped, so pass every document that should count.
   */
  continueFrom: option(rule<TopicModel>("a topic model", (model) => topicModelParts(model) !== undefined)),
};

export interface TopicOptions extends RunOptions, OptionsOf<typeof TOPIC_OPTIONS> {}

/** All that `trainTopics` takes, with the names that topic libraries have for the options of a job. */
const ACCEPTED = {
  ...RUN_OPTIONS,
  seed: option(RUN_OPTIONS.seed, { aliases: ["random_state"] }),
  threads: option(RUN_OPTIONS.threads, { aliases: ["workers"] }),
  ...TOPIC_OPTIONS,
};

function topicCount({ topics, continueFrom, alpha }: TopicOptions, seeded: number): number | "auto" {
  if (continueFrom) {
    if (typeof topics !== "number" || topics === continueFrom.topics) return continueFrom.topics;
    refuseOption("topics", `topics is ${topics}, but the model in continueFrom has ${continueFrom.topics}.`);
  }
  if (topics === "auto" && typeof alpha === "object") {
    refuseOption(
      "alpha",
      'alpha must be one number when topics is "auto", since the count is not known yet.',
    );
  }
  if (topics !== undefined) return topics;
  if (typeof alpha !== "object" || alpha.length === 0) return Math.max(TOPIC_OPTIONS.topics.default, seeded);
  if (alpha.length <= MAX_TOPICS) return alpha.length;
  refuseOption(
    "alpha",
    `alpha has ${alpha.length} values, one for each topic, but the limit is ${MAX_TOPICS} topics.`,
  );
}

/** With `continueFrom`, the topics are already numbered, so seeds go to the topic of their name. */
function seededTopics({ seeds = {}, continueFrom }: TopicOptions): SeededTopic[] {
  return Object.entries(seeds).map(([name, words], place) => {
    const topic = continueFrom ? continueFrom.names.indexOf(name) : place;
    if (topic >= 0) return { topic, name, words };
    return refuseOption(
      "seeds",
      `seeds names ${show(name)}, but no topic in continueFrom has that name. Save the model with that name first, or train without continueFrom.`,
    );
  });
}

/** Checks all that can be checked before the corpus is read. */
export function checkTopicOptions(options: TopicOptions): { count: number | "auto"; seeded: SeededTopic[] } {
  checkOptions("trainTopics", options, ACCEPTED);
  checkOptions("text", options.text, TEXT_OPTIONS);
  const { alpha, mhSteps, sampler = TOPIC_OPTIONS.sampler.default } = options;
  const seeded = seededTopics(options);
  const count = topicCount(options, seeded.length);
  const most = count === "auto" ? MAX_TOPICS : Math.min(count, MAX_TOPICS);
  if (seeded.length > most)
    refuseOption("seeds", `seeds names ${seeded.length} topics, but topics allows only ${most}.`);
  if (mhSteps !== undefined && sampler !== "lightlda" && sampler !== "auto") {
    refuseOption("mhSteps", `mhSteps is for the sampler "lightlda", not "${sampler}".`);
  }
  if (alpha !== undefined && sampler === "mixture")
    refuseOption("alpha", 'alpha is for LDA, not the sampler "mixture".');
  if (alpha !== undefined && count !== "auto") alphaOfEach(alpha, count);
  return { count, seeded };
}

/** The options with their defaults, as the engine takes them. `isShort` describes the corpus's documents. */
export function engineOptions(options: TopicOptions, topics: number, isShort: boolean) {
  const {
    continueFrom,
    alpha,
    iterations,
    sampler = TOPIC_OPTIONS.sampler.default,
    mhSteps = TOPIC_OPTIONS.mhSteps.default,
    likelihoodInterval = TOPIC_OPTIONS.likelihoodInterval.default,
  } = options;
  const wasMixture = topicModelParts(continueFrom)?.isMixture;
  const isLeftOpen = sampler === "auto" && alpha === undefined && options.mhSteps === undefined;
  const isMixture =
    sampler === "mixture" || (isLeftOpen && isShort && (wasMixture ?? topics <= MOST_MIXTURE_TOPICS));
  // One model's beta does not suit the other.
  const inheritedBeta = wasMixture === isMixture ? continueFrom?.beta : undefined;
  return {
    alpha: alphaOfEach(alpha ?? continueFrom?.alpha ?? Math.min(0.1, 10 / topics), topics),
    learnAlpha: alpha === undefined,
    beta: options.beta ?? inheritedBeta ?? (isMixture ? BETA.mixture : BETA.lda),
    sampler: isMixture ? ("mixture" as const) : sampler,
    ...{ iterations, mhSteps, likelihoodInterval },
  };
}

/** The names that the caller gave, now or to the model of a warm start, if there are any. */
export function givenNames(
  topics: number,
  seeded: SeededTopic[],
  warmStart?: TopicParts,
): string[] | undefined {
  if (seeded.length === 0) return warmStart?.names;
  const names = warmStart?.names?.slice() ?? new Array<string>(topics).fill("");
  for (const { topic, name } of seeded) names[topic] = name;
  return names;
}
