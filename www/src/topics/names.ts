// A topic is called by the user's name for it, or else by the package's label. Only the user's names outlast a training.

import { loadModel, matchTopics, type TopicModel } from "coppice";
import type { TopicResult } from "../store.js";

type Named = Pick<TopicResult, "model" | "names" | "labels">;

const LEAST_SIMILARITY = 0.5;
const COMPARED_WORDS = 200;

/** The release before this one kept the names here, and the code that it handed out reads them from here. */
function namesInMetadata({ metadata }: TopicModel): unknown[] | undefined {
  const { topicNames } = Object(metadata);
  return Array.isArray(topicNames) ? topicNames : undefined;
}

/** `given` has the names from the shelf, which take the place of those in the model's file. */
export async function namesOf(model: TopicModel, given?: string[]): Promise<Pick<Named, "names" | "labels">> {
  const unnamed = model.save({ names: model.names.map(() => "") });
  const labels = (await loadModel(unnamed, { expect: "topics" })).names;
  const inFile = (topic: number): string => {
    const name = namesInMetadata(model)?.[topic];
    return model.names[topic] === labels[topic] && typeof name === "string" ? name : model.names[topic];
  };
  return { labels, names: labels.map((label, topic) => (given ? given[topic] : inFile(topic)) || label) };
}

/** The user's name for each topic, or "". */
export const givenNames = ({ names, labels }: Named): string[] =>
  names.map((name, topic) => (name === labels[topic] ? "" : name));

/** The file also names the column of the text, where the command line looks for it. */
export function saveNamed(result: TopicResult): Uint8Array<ArrayBuffer> {
  const [{ model, column }, names] = [result, givenNames(result)];
  const added = { ...(column && { column }), ...(namesInMetadata(model) && { topicNames: names }) };
  return model.save({
    names,
    ...(Object.keys(added).length > 0 && { metadata: { ...Object(model.metadata), ...added } }),
  });
}

export function columnInMetadata({ metadata }: TopicModel): string | undefined {
  const { column } = Object(metadata);
  return typeof column === "string" ? column : undefined;
}

/** The greatest similarity that a topic can have to one without the words that are gone, as new stop words are. */
function reach(model: TopicModel, topic: number, after: TopicModel): number {
  let [kept, all] = [0, 0];
  for (const { word, count } of model.topWords(topic, { count: COMPARED_WORDS })) {
    all += count ** 2;
    if (after.knownWords(word).length > 0) kept += count ** 2;
  }
  return Math.sqrt(kept / all);
}

/** Gives each name to the topic that is most like the one that had it. The first `seeded` topics have their seeds' names. */
export function carryNames(
  before: Named,
  after: Named,
  seeded: number,
): Pick<TopicResult, "names" | "unplaced"> {
  const names = after.labels.map((label, topic) => (topic < seeded ? after.model.names[topic] : label));
  const taken = new Set(names.slice(0, seeded).keys());
  const matches = matchTopics(before.model, after.model);
  const claims = givenNames(before).flatMap((name, old) => {
    if (name === "" || names.slice(0, seeded).includes(name)) return [];
    const { topic, similarity } = matches[old];
    return [{ name, topic, similarity: similarity && similarity / reach(before.model, old, after.model) }];
  });
  const unplaced: string[] = [];
  for (const { name, topic, similarity } of claims.sort((a, b) => b.similarity - a.similarity)) {
    if (similarity < LEAST_SIMILARITY || taken.has(topic)) unplaced.push(name);
    else {
      names[topic] = name;
      taken.add(topic);
    }
  }
  return { names, unplaced };
}
