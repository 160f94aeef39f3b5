import { columnReader } from "../model/topics/counts.js";
import { requireTopicModel } from "../model/topics/model.js";
import { unpackTopics } from "../model/topics/section.js";
import type { TopicModel } from "../model/topics/types.js";

/**
 * For each topic of `before`, the most similar topic of `after`. The similarity is the cosine of their word
 * counts, from 0 to 1. Topics that were merged have the same match.
 */
export function matchTopics(before: TopicModel, after: TopicModel): { topic: number; similarity: number }[] {
  const [old, fresh] = [requireTopicModel("matchTopics", before), requireTopicModel("matchTopics", after)];
  const wordsOf = columnReader(unpackTopics(old.section), before.topics);
  const { starts, topics, counts } = unpackTopics(fresh.section);
  const squares = new Float64Array(after.topics);
  for (let at = 0; at < counts.length; at++) squares[topics[at]] += counts[at] ** 2;
  // Read as text, a word may be another form of one of the new model's, or a phrase that it has in parts.
  const ids = old.vocabulary.map(fresh.reader.readTerm);

  const products = new Float64Array(after.topics);
  return Array.from({ length: before.topics }, (_, from) => {
    let square = 0;
    products.fill(0);
    for (const { row, count } of wordsOf(from)) {
      square += Math.max(ids[row].length, 1) * count ** 2;
      for (const id of ids[row]) {
        for (let at = starts[id]; at < starts[id + 1]; at++) products[topics[at]] += count * counts[at];
      }
    }
    const best = { topic: Math.min(from, after.topics - 1), similarity: 0 };
    for (let topic = 0; topic < products.length; topic++) {
      const similarity = products[topic] && Math.min(products[topic] / Math.sqrt(square * squares[topic]), 1);
      if (similarity > best.similarity) Object.assign(best, { topic, similarity });
    }
    return best;
  });
}
