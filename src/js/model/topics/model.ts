import { CoppiceError, show } from "../../core/errors.js";
import { checkOptions, isListOf, isRecord } from "../../core/options.js";
import type { Report } from "../../core/types.js";
import { checkTokenizer } from "../../text/read/spec.js";
import type { TokenizerSpec } from "../../text/read/words.js";
import { checkFile, type ModelFile, modelMembers, SAVE_OPTIONS } from "../file.js";
import { ask, askForBytes, resident } from "../predictor.js";
import { columnReader, compareCodePoints, rowTotal, toCsr } from "./counts.js";
import { checkNameCount, checkSavedNames, resolveNames, type TopicNames } from "./names.js";
import { INFER_OPTIONS, resolveSweeps, TOP_WORDS_OPTIONS, TOPIC_SAVE_OPTIONS } from "./options.js";
import { type DocumentReader, documentReader } from "./reader.js";
import { unpackTopics } from "./section.js";
import type { TopicModel, TopicTraining } from "./types.js";

export interface TopicHead extends TopicNames {
  vocabulary: string[];
  tokenizer: TokenizerSpec;
}

export interface TopicParts extends TopicHead {
  section: Uint8Array;
  reader: DocumentReader;
  isMixture: boolean;
}

/** Gives the mixture of a document's word ids, which it sorts in place. */
export type InferIds = (words: Uint32Array, iterations?: number) => Float64Array;

const partsOf = new WeakMap<object, TopicParts>();

/** What jobs need of a model, or undefined if `model` is no topic model. */
export const topicModelParts = (model: unknown): TopicParts | undefined => partsOf.get(model as object);

export function requireTopicModel(owner: string, model: unknown): TopicParts {
  const parts = topicModelParts(model);
  if (!parts) throw new CoppiceError("INVALID_MODEL", `${owner} takes a topic model, not ${show(model)}.`);
  return parts;
}

function checkHead(head: unknown): TopicHead {
  checkFile(isRecord(head) && isListOf(head.vocabulary, "string"), "its vocabulary is malformed");
  checkTokenizer(head.tokenizer);
  return head as unknown as TopicHead;
}

/** `loadPredictor` must have finished. Only a model that was just trained has `fresh`. */
export function openTopicModel(
  file: ModelFile,
  fresh?: { report: Report; training: (infer: InferIds) => TopicTraining },
): TopicModel {
  const head = checkHead(file.head);
  const { vocabulary, tokenizer } = head;
  const decoded = resident(file.body.length, () => ask("open_topics", [vocabulary.length], [file.body]));
  // The engine checks the section as it decodes it, which must happen before `unpackTopics`.
  decoded();
  const section = unpackTopics(file.body);
  const { alpha, beta, topics: topicOf, counts, isMixture = false } = section;
  const topics = alpha.length;
  checkSavedNames(head, topics);
  const wordsOf = columnReader(section, topics);
  const reader = documentReader(tokenizer, vocabulary);
  const members = modelMembers(file, fresh?.report);
  let names: string[] | undefined;
  // The ids are sorted, so that the same words give the same mixture as text, tokens or counts.
  const inferIds: InferIds = (words, iterations = resolveSweeps({}).iterations) =>
    new Float64Array(askForBytes("infer_document", [decoded().handle, iterations], [words.sort()]));

  const model: TopicModel = {
    kind: "topics",
    topics,
    vocabulary: vocabulary.slice(),
    alpha,
    beta,
    ...members,
    ...(fresh && { training: fresh.training(inferIds) }),

    // Without labels in the file, this needs the top words, which a large model should not pay for on loading.
    get names() {
      const describe = (topic: number): string =>
        model
          .topWords(topic, { count: 3 })
          .map(({ word }) => word)
          .join(", ");
      names ??= resolveNames(head, topics, describe);
      return names;
    },

    save(options) {
      checkOptions("save", options, { ...SAVE_OPTIONS, ...TOPIC_SAVE_OPTIONS });
      const { names, ...others } = options ?? {};
      if (!names) return members.save(others);
      checkNameCount(names, topics);
      return modelMembers({ ...file, head: { ...head, names } }).save(others);
    },

    topWords(topic, options = {}) {
      checkOptions("topWords", options, TOP_WORDS_OPTIONS);
      const {
        count: wanted = TOP_WORDS_OPTIONS.count.default,
        relevance = TOP_WORDS_OPTIONS.relevance.default,
      } = options;
      const words = wordsOf(topic);
      const total = words.reduce((sum, { count }) => sum + count, vocabulary.length * beta);
      // The relevance of Sievert and Shirley (2014), "LDAvis: A method for visualizing and interpreting
      // topics", without the logarithm and the factors that are the same for every word.
      const ranked = words.map(({ row, count }) => ({
        word: vocabulary[row],
        count,
        score:
          relevance === 1
            ? count
            : (count + beta) / (rowTotal(section, row) + topics * beta) ** (1 - relevance),
      }));
      return ranked
        .sort((a, b) => b.score - a.score || compareCodePoints(a.word, b.word))
        .slice(0, wanted)
        .map(({ word, count }) => ({ word, probability: (count + beta) / total, count }));
    },

    infer(doc, options = {}) {
      checkOptions("infer", options, INFER_OPTIONS);
      return Array.from(inferIds(Uint32Array.from(reader.read(doc)), resolveSweeps(options).iterations));
    },

    knownWords: (doc) => reader.read(doc).map((id) => vocabulary[id]),

    topicTotals() {
      const totals = new Array<number>(topics).fill(0);
      for (let at = 0; at < counts.length; at++) totals[topicOf[at]] += counts[at];
      return totals;
    },

    wordTopicCounts: () => toCsr(section, topics),

    stats: () => ({
      words: vocabulary.length,
      tokens: counts.reduce((sum, count) => sum + count, 0),
      nonZero: counts.length,
      bytes: members.save().length,
    }),
  };
  partsOf.set(model, { ...head, section: file.body, reader, isMixture });
  return model;
}
