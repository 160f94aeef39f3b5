import type { TopicModel } from "coppice";
import { inSlices } from "../pacing.js";
import { useAsync } from "../ui/use-async.js";

export type Words = ReturnType<TopicModel["topWords"]>;

/** Every topic's likeliest words. */
export const useTopWords = (model: TopicModel, count: number) =>
  useAsync((signal) => inSlices(model.topics, (topic) => model.topWords(topic, { count }), signal), [model]);

const LEADING_WORDS = 8;

/** Picks a topic's label: its first top word that fits in `letters` and is no commoner in another topic. */
export function signature(topics: Words[], topic: number, letters: number): string {
  const leading = topics[topic].slice(0, LEADING_WORDS);
  const isOwn = ({ word, count }: Words[number]): boolean =>
    word.length <= letters &&
    !topics.some((words) => words.some((other) => other.count > count && other.word === word));
  return (leading.find(isOwn) ?? leading[0])?.word ?? "";
}
