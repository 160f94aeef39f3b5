// What a model's topics are called.

import { CoppiceError } from "../../core/errors.js";
import { isListOf } from "../../core/options.js";
import { checkFile } from "../file.js";

/** Each has a string for each topic, which is empty where the topic has no such name. */
export interface TopicNames {
  /** From the caller: the names of seeds, and those that were saved. They outlast `continueFrom`. */
  names?: string[];
  /** From the corpus. */
  labels?: string[];
}

export function checkSavedNames({ names, labels }: TopicNames, topics: number): void {
  for (const list of [names, labels]) {
    const fits = list === undefined || (isListOf(list, "string") && list.length === topics);
    checkFile(fits, "its topics' names are malformed");
  }
}

export function checkNameCount(names: readonly string[], topics: number): void {
  if (names.length === topics) return;
  throw new CoppiceError(
    "INVALID_OPTION",
    `names has ${names.length} names, but there are ${topics} topics.`,
    { option: "names" },
  );
}

/** A topic with neither name nor label is called by `describe`, and by its number too if that is taken. */
export function resolveNames(
  { names, labels }: TopicNames,
  topics: number,
  describe: (topic: number) => string,
): string[] {
  const taken = new Set(names);
  return Array.from({ length: topics }, (_, topic) => {
    if (names?.[topic]) return names[topic];
    let name = labels?.[topic] || describe(topic) || `topic ${topic}`;
    while (taken.has(name)) name += ` (${topic})`;
    taken.add(name);
    return name;
  });
}
