import { checkOptions } from "../core/options.js";
import type { ArrowVector, Column } from "../core/types.js";
import { indexable } from "../frame/values.js";
import { requireTopicModel, type TopicParts } from "../model/topics/model.js";
import { INFER_OPTIONS, type InferOptions, resolveSweeps } from "../model/topics/options.js";
import { checkDocument } from "../model/topics/reader.js";
import type { TopicModel } from "../model/topics/types.js";
import { runJob } from "../runtime/client/run.js";
import type { Job } from "../runtime/job.js";
import { RUN_OPTIONS, type RunOptions } from "../runtime/options.js";
import {
  type Corpus,
  type CorpusEncoder,
  checkCorpus,
  columnWords,
  corpusSize,
  createCorpusEncoder,
  documentCount,
  encodeCounts,
  isMatrix,
  pieces,
  walk,
} from "./corpus.js";
import { checkMixtureSize } from "./results.js";

export interface Inferred {
  /** Documents by topics, row-major. After `finishEarly`, only the documents that were reached. */
  mixtures: Float64Array;
  /** Each known word is predicted from the other words of its document. It is NaN if no word is known. */
  perplexity: number;
  /** The log-likelihood of the known words in each sweep. */
  history: number[];
}

function encodeDocuments(
  job: Job,
  docs: ArrayLike<unknown>,
  { reader, tokenizer }: TopicParts,
  encoder: CorpusEncoder,
) {
  return walk(job, docs.length, function* (row) {
    const doc = checkDocument(docs[row], row);
    for (const piece of typeof doc === "string" ? pieces(doc, tokenizer.version) : [doc]) {
      for (const id of reader.read(piece, row)) encoder.add(id);
      yield piece.length;
    }
    encoder.endDocument();
  });
}

/** Computes in workers the mixture that `model.infer` gives for each document. */
export async function inferTopics(
  model: TopicModel,
  given: Corpus | Column | ArrowVector,
  options: RunOptions & Omit<InferOptions, "seed"> = {},
): Promise<Inferred> {
  const parts = requireTopicModel("inferTopics", model);
  checkOptions("inferTopics", options, { ...INFER_OPTIONS, ...RUN_OPTIONS });
  const sweeps = resolveSweeps(options);
  const corpus = indexable(given);
  checkCorpus(corpus);
  checkMixtureSize(documentCount(corpus), model.topics);
  return runJob({ ...options, family: "topics", cells: corpusSize(corpus) }, async (job) => {
    const [encoder, seed] = await Promise.all([createCorpusEncoder(job, corpus), job.seed()]);
    if (isMatrix(corpus)) {
      await encodeCounts(job, corpus, columnWords(corpus, parts.vocabulary).map(parts.reader.idOf), encoder);
    } else await encodeDocuments(job, corpus, parts, encoder);
    const { words, starts } = encoder.finish();
    const encoded = { words, starts, vocabulary: parts.vocabulary.length };
    return job.call("inferTopics", { corpus: encoded, section: parts.section, ...sweeps, seed }, [
      words.buffer,
      starts.buffer,
    ]);
  });
}
