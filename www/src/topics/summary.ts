import type { TopicModel } from "coppice";
import type { TopicResult } from "../store.js";
import { useAsync } from "../ui/use-async.js";
import { inSlices } from "../work.js";

export type Words = ReturnType<TopicModel["topWords"]>;

/** Every topic's likeliest words. */
export const useTopWords = (model: TopicModel, count: number) =>
  useAsync((signal) => inSlices(model.topics, (topic) => model.topWords(topic, { count }), signal), [model]);

/** The user's name for a topic, or else its first words. */
export const nameOf = ({ names }: TopicResult, topic: number, words: Words = []): string =>
  names[topic] ||
  words
    .slice(0, 3)
    .map(({ word }) => word)
    .join(", ");
