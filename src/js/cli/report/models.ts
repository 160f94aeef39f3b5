// What the commands say of a model: as data for `--json`, and as lines made from that data.

import { show } from "../../core/errors.js";
import type { TopicModel, TreeModel } from "../../entries/index.js";
import { count, figure, fileSize, percent, table } from "./format.js";

const KINDS = { boosted: "Boosted trees", forest: "A random forest", gam: "A GAM" };
const MOST_CLASSES_SHOWN = 20;
const TOP_WORDS = 8;

export function describeTrees(model: TreeModel, bytes: number) {
  const { kind, task, target, classes, positive, threshold, treeCount, features, metadata } = model;
  const importance = model.importance();
  return {
    kind,
    task,
    target,
    classes,
    positive,
    threshold,
    treeCount,
    bytes,
    features,
    importance,
    metadata,
  };
}

type TreeDescription = ReturnType<typeof describeTrees>;

export function treeLines({
  kind,
  task,
  target,
  classes,
  positive,
  threshold,
  treeCount,
  bytes,
}: TreeDescription) {
  const subject = target === undefined ? task : `the ${task} of ${show(target)}`;
  const lines = [`${KINDS[kind]} for ${subject}: ${count(treeCount, "tree")}, ${fileSize(bytes)}.`];
  if (!classes) return lines;
  const more = classes.length > MOST_CLASSES_SHOWN ? ` and ${classes.length - MOST_CLASSES_SHOWN} more` : "";
  lines.push(`Classes: ${classes.slice(0, MOST_CLASSES_SHOWN).map(show).join(", ")}${more}.`);
  const from = threshold === undefined ? "" : `, predicted from a probability of ${figure(threshold)}`;
  return positive === undefined ? lines : [...lines, `The positive class is ${show(positive)}${from}.`];
}

/** The `most` columns with the largest share of the gain. */
export function columnLines({ features, importance }: TreeDescription, most = importance.length): string[] {
  const types = new Map(features.map(({ name, type }) => [name, type]));
  const total = importance.reduce((sum, { gain }) => sum + gain, 0) || 1;
  const rows = importance
    .slice(0, most)
    .map(({ feature, gain }) => [feature, types.get(feature) ?? "", percent(gain / total)]);
  const rest = importance.length - rows.length;
  return [
    "Columns that matter, by their share of the gain:",
    ...table("llr", rows),
    ...(rest > 0 ? [`  and ${count(rest, "more column")}`] : []),
  ];
}

export function describeTopics(model: TopicModel, bytes: number) {
  const { kind, names, vocabulary, metadata } = model;
  const totals = model.topicTotals();
  const tokens = totals.reduce((sum, total) => sum + total, 0);
  const topics = names.map((name, topic) => ({
    name,
    share: totals[topic] / (tokens || 1),
    words: model.topWords(topic, { count: TOP_WORDS }).map(({ word }) => word),
  }));
  return { kind, bytes, words: vocabulary.length, tokens, topics, metadata };
}

export const topicLines = ({ bytes, words, topics }: ReturnType<typeof describeTopics>): string[] => [
  `${count(topics.length, "topic")} over ${count(words, "word")}: ${fileSize(bytes)}.`,
  "",
  ...table("rlrl", [
    ["", "name", "share", "words"],
    ...topics.map(({ name, share, words }, at) => [String(at + 1), name, percent(share), words.join(", ")]),
  ]),
];
