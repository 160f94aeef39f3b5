import { LABELS, type Settings } from "../settings.js";
import type { Shelved } from "./storage.js";

type Fact = [label: string, value: string | number | boolean | undefined];

const treeFacts = (settings: Settings): Fact[] => [
  ["Looks for", settings.positive === undefined ? undefined : String(settings.positive)],
  ["Kept together by", settings.group],
  ["Forecasts along", settings.time],
  ["Leaves out", settings.exclude.filter((name) => name !== settings.target).join(", ")],
  [LABELS.task, { auto: "", classification: "classes", regression: "amounts" }[settings.task]],
  [settings.learner === "forest" ? LABELS.trees : LABELS.rounds, settings.rounds],
  [LABELS.learningRate, settings.learningRate],
  [LABELS.leaves, settings.leaves],
  [LABELS.minLeafRows, settings.minLeafRows],
  ["Rare classes weigh more", settings.balanced],
];

const topicFacts = (settings: Settings): Fact[] => [
  ["Seed words", settings.seeds.map(({ name, words }) => `${name} (${words.join(", ")})`).join("; ")],
  ["Stop words", settings.stopWords.join(", ")],
  [LABELS.topics, settings.topics],
  [LABELS.iterations, settings.iterations],
  ["Phrases", settings.phrases],
  ["Word forms as one", settings.stem],
];

/** What the user chose for a model, without all that was left to the package. */
export function setupFacts({
  settings,
  source,
  threshold,
  report,
}: Shelved): [label: string, text: string][] {
  const facts: Fact[] = [
    [LABELS.sheet, source?.reading.sheet],
    ...(settings ? (settings.mode === "topics" ? topicFacts : treeFacts)(settings) : []),
    ["Types", settings?.types.map(([column, type]) => `${column} as ${type}`).join(", ")],
    [LABELS.seed, settings?.seed],
    ["Threshold", threshold && Number(threshold.toPrecision(3))],
    ["Stopped early", report?.finishedEarly],
  ];
  return facts
    .filter(([, value]) => value || value === 0)
    .map(([label, value]) => [label, value === true ? "yes" : String(value)]);
}
