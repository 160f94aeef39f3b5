import { CoppiceError } from "../errors.js";
import { requireTopicModel, type TopicParts } from "../model/topic-model.js";
import { checkDocument, INFER_RULES, resolveSweeps } from "../model/topic-reader.js";
import type { InferOptions, TopicModel } from "../model/topic-types.js";
import { checkOptions } from "../options.js";
import type { Matrix } from "../tables/matrix.js";
import type { Column, RunOptions } from "../types.js";
import type { Job } from "../workers/job.js";
import { RUN_RULES, runJob } from "../workers/run.js";
import {
  type Corpus,
  checkCorpus,
  columnNames,
  createEncoder,
  documentCount,
  type Encoder,
  encodeCounts,
  isMatrix,
  pieces,
  walk,
} from "./corpus.js";
import { checkMixtureSize } from "./training.js";

export interface Inferred {
  /** Documents by topics, row-major. After `finishEarly`, only the documents that were reached. */
  mixtures: Float64Array;
  /** Of each known word, predicted from the other words of its document. NaN if no word is known. */
  perplexity: number;
  /** The log-likelihood of the known words in each sweep. */
  history: number[];
}

/** The model's id of each column: by name, or else by position. */
function columnIds(matrix: Matrix, { vocabulary, reader }: TopicParts): (number | undefined)[] {
  const hasNames = matrix.names !== undefined || vocabulary.every((word) => /^f\d+$/.test(word));
  if (hasNames) return columnNames(matrix).map(reader.idOf);
  if (matrix.shape[1] === vocabulary.length) return vocabulary.map((_, id) => id);
  const message = `The counts have ${matrix.shape[1]} columns and the model has ${vocabulary.length} words. Give the counts their names.`;
  throw new CoppiceError("INVALID_DATA", message);
}

function encodeDocuments(job: Job, docs: ArrayLike<unknown>, { reader }: TopicParts, encoder: Encoder) {
  return walk(job, docs.length, function* (row) {
    const doc = checkDocument(docs[row], row);
    for (const piece of typeof doc === "string" ? pieces(doc) : [doc]) {
      for (const id of reader.read(piece, row)) encoder.add(id);
      yield piece.length;
    }
    encoder.endDocument();
  });
}

/** The mixture of each document, as `model.infer` gives it, in workers. */
export async function inferTopics(
  model: TopicModel,
  corpus: Corpus | Column,
  options: RunOptions & Omit<InferOptions, "seed"> = {},
): Promise<Inferred> {
  const parts = requireTopicModel("inferTopics", model);
  checkOptions("inferTopics", options, { ...INFER_RULES, ...RUN_RULES });
  const sweeps = resolveSweeps(options);
  checkCorpus(corpus);
  checkMixtureSize(documentCount(corpus), model.topics);
  return runJob(options, async (job) => {
    const [encoder, seed] = await Promise.all([createEncoder(job, corpus), job.seed()]);
    if (isMatrix(corpus)) await encodeCounts(job, corpus, columnIds(corpus, parts), encoder);
    else await encodeDocuments(job, corpus, parts, encoder);
    const { words, starts } = encoder.finish();
    const input = { corpus: { words, starts, vocabulary: parts.vocabulary.length }, section: parts.section };
    return job.call<Inferred>("infer_topics", { ...input, ...sweeps, seed }, [words.buffer, starts.buffer]);
  });
}
