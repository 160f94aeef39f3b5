import { inferTopics, type RunOptions, type TopicModel, trainTopics } from "coppice";
import type { Frame } from "coppice/files";
import { inSlices } from "../pacing.js";
import type { Settings } from "../settings.js";
import type { Work } from "../work.js";

/** A column that was read as numbers or as booleans is taken as it was written. */
export function documentsOf(frame: Frame, column: string): ArrayLike<string | null> {
  const cells = Array.from(frame.column(column));
  return cells.every((cell) => cell === null || typeof cell === "string") ? cells : frame.text(column);
}

/** The options that `trainTopics` is given, as plain values. One that is undefined is left to the package. */
export function topicOptions({ topics, iterations, seed, seeds, stopWords, phrases, stem }: Settings) {
  return {
    topics: topics ?? ("auto" as const),
    iterations,
    seed,
    seeds: seeds.length > 0 ? Object.fromEntries(seeds.map(({ name, words }) => [name, words])) : undefined,
    text: {
      extraStopWords: stopWords.length > 0 ? stopWords : undefined,
      phrases: phrases || undefined,
      stem: stem || undefined,
    },
  };
}

export const trainText = (frame: Frame, settings: Settings, run: RunOptions): Promise<TopicModel> =>
  trainTopics(documentsOf(frame, settings.text), {
    ...topicOptions(settings),
    likelihoodInterval: 5,
    ...run,
  });

/** A model that was just trained remembers its documents. One from the shelf reads them again. */
export async function mixturesOf(
  model: TopicModel,
  frame: Frame,
  column: string,
  { signal, onProgress }: Work,
) {
  if (model.training) {
    const { indptr } = model.training.documentTopicCounts();
    const hasWords = Array.from({ length: frame.length }, (_, row) => indptr[row + 1] > indptr[row]);
    return { mixtures: model.training.mixtures(), hasWords };
  }
  const documents = documentsOf(frame, column);
  const { mixtures } = await inferTopics(model, documents, { signal, onProgress });
  return {
    mixtures,
    hasWords: await inSlices(frame.length, (row) => model.knownWords(documents[row]).length > 0, signal),
  };
}
