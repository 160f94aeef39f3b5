import { CoppiceError } from "../core/errors.js";
import { MAX_TOPICS } from "../core/limits.js";
import { checkOptions, isRecord, type OptionsOf, option, type RequiredOf, rule } from "../core/options.js";
import type { TopicCounts } from "../core/topic-counts.js";
import type { Csr } from "../core/types.js";
import { checkCounts, checkDistinct, checkSize, eachCount } from "../frame/counts.js";
import { loadPredictor } from "../model/predictor.js";
import { openTopicModel, requireTopicModel } from "../model/topics/model.js";
import { STRINGS } from "../model/topics/options.js";
import { packTopics } from "../model/topics/section.js";
import type { TopicModel } from "../model/topics/types.js";
import { PLAIN_SPEC } from "../text/read/words.js";
import { ALPHA, alphaOfEach, PRIOR } from "../topics/priors.js";

const aCsr = rule<Csr>(
  "a Csr matrix of words by topics",
  (counts) => isRecord(counts) && counts.format === "csr",
);

export const COUNTS_OPTIONS = {
  /** Words by topics. */
  counts: option(aCsr, { required: true }),
  /** A word for each row. */
  vocabulary: option(STRINGS, { required: true }),
  /** The prior on each topic of a document: one number, or one for each topic. */
  alpha: option(ALPHA, { required: true }),
  /** The prior on each word of a topic. */
  beta: option(PRIOR, { required: true }),
};

export interface TopicCountsOptions
  extends RequiredOf<typeof COUNTS_OPTIONS>,
    OptionsOf<typeof COUNTS_OPTIONS> {}

/** Sorts each word's entries by topic, and adds up those that repeat. */
function sortedCounts(matrix: Csr): TopicCounts {
  const starts = new Uint32Array(matrix.shape[0] + 1);
  const [topics, counts] = [new Uint16Array(matrix.values.length), new Uint32Array(matrix.values.length)];
  const sums = new Float64Array(matrix.shape[1]);
  let end = 0;
  for (let word = 0; word < matrix.shape[0]; word++) {
    eachCount(matrix, word, "topic", (topic, count) => {
      if (sums[topic] === 0) topics[end++] = topic;
      sums[topic] += count;
      checkSize(sums[topic], 2 ** 32 - 1, "tokens of one word in one topic");
    });
    topics.subarray(starts[word], end).sort();
    for (let at = starts[word]; at < end; at++) {
      counts[at] = sums[topics[at]];
      sums[topics[at]] = 0;
    }
    starts[word + 1] = end;
  }
  return { starts, topics: topics.subarray(0, end), counts: counts.subarray(0, end) };
}

/** Makes a model of another tool's word-topic counts. */
export async function topicsFromCounts(options: TopicCountsOptions): Promise<TopicModel> {
  checkOptions("topicsFromCounts", options, COUNTS_OPTIONS);
  const absent = Object.keys(COUNTS_OPTIONS).find(
    (name) => options?.[name as keyof TopicCountsOptions] === undefined,
  );
  if (absent)
    throw new CoppiceError("INVALID_OPTION", `topicsFromCounts needs the option "${absent}".`, {
      option: absent,
    });
  const { counts, vocabulary, beta } = options;
  checkCounts(counts);
  const [words, topics] = counts.shape;
  if (words !== vocabulary.length || words === 0 || topics === 0) {
    const message = `counts is ${words} x ${topics}. It needs a row for each of the ${vocabulary.length} words and a column for each topic, and at least one of both.`;
    throw new CoppiceError("INVALID_DATA", message);
  }
  checkSize(topics, MAX_TOPICS, "topics");
  checkDistinct(vocabulary);
  const body = packTopics({ alpha: alphaOfEach(options.alpha, topics), beta, ...sortedCounts(counts) });
  const head = { vocabulary: vocabulary.slice(), tokenizer: PLAIN_SPEC };
  await loadPredictor();
  return openTopicModel({ kind: "topics", head, body });
}

function dumpRows({ indptr, indices, values, shape }: Csr): string {
  const line = (row: number): string => {
    let text = String(row);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) text += ` ${indices[at]}:${values[at]}`;
    return `${text}\n`;
  };
  return Array.from({ length: shape[0] }, (_, row) => line(row)).join("");
}

/** Gives a line of `id topic:count ...` for each word or document. `totals` is one such line. */
export function dumpTopics(model: TopicModel): { wordTopic: string; totals: string; documentTopic?: string } {
  requireTopicModel("dumpTopics", model);
  const totals = model.topicTotals().map((count, topic) => ` ${topic}:${count}`);
  return {
    wordTopic: dumpRows(model.wordTopicCounts()),
    totals: `0${totals.join("")}\n`,
    ...(model.training && { documentTopic: dumpRows(model.training.documentTopicCounts()) }),
  };
}
