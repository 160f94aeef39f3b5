import { type RunOptions, type TopicModel, trainTopics } from "coppice";
import type { Frame } from "coppice/csv";
import type { Settings } from "../settings.js";

export function documentsOf(frame: Frame, column: string): ArrayLike<string | null> {
  if (column === "") throw new Error("Choose the column that holds the text.");
  return frame.column(column) as ArrayLike<string | null>;
}

export function trainText(frame: Frame, settings: Settings, run: RunOptions): Promise<TopicModel> {
  const { text, topics, iterations, seed, stopWords, phrases } = settings;
  return trainTopics(documentsOf(frame, text), {
    ...run,
    topics,
    iterations,
    seed,
    likelihoodInterval: 5,
    text: { extraStopWords: stopWords, phrases },
  });
}
