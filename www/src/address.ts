// The part of the URL after `#`, which a browser never sends.

import { SAMPLES, type Sample } from "./samples.js";
import { COLUMN_TYPES, DEFAULTS, type Settings } from "./settings.js";

const NUMBERS = ["seed", "rounds", "learningRate", "leaves", "minLeafRows", "topics", "iterations"] as const;
const CHOICES = {
  mode: ["trees", "topics"],
  learner: ["boosted", "forest", "gam"],
  task: ["auto", "classification", "regression"],
};
const TEXTS = ["target", "text", "group", "time", "positive"] as const;
const SWITCHES = ["balanced", "phrases", "stem"] as const;

/** The settings `text` and `time` have the names of two types. */
const typeKey = (type: string): string => ({ text: "words", time: "clock" })[type] ?? type;
const settingsOf = (sample: Sample): Settings => ({ ...DEFAULTS, ...sample.settings });

/** It holds what differs from the sample's own settings. */
export function toAddress(sample: Sample, settings: Settings): string {
  const [query, base] = [new URLSearchParams({ sample: sample.id }), settingsOf(sample)];
  for (const name of [...NUMBERS, "mode", "learner", "task", ...TEXTS, ...SWITCHES] as const) {
    if (settings[name] !== base[name]) query.set(name, String(settings[name] ?? ""));
  }
  for (const column of settings.exclude) query.append("exclude", column);
  for (const word of settings.stopWords) query.append("stop", word);
  for (const { name, words } of settings.seeds) query.append("topic", `${words}\n${name}`);
  for (const [column, type] of settings.types) query.append(typeKey(type), column);
  return `#${query}`;
}

export function fromAddress(address: string): { sample: Sample; settings: Settings } | undefined {
  const query = new URLSearchParams(address.slice(1));
  const sample = SAMPLES.find(({ id }) => id === query.get("sample"));
  if (!sample) return undefined;
  const settings: Settings = {
    ...settingsOf(sample),
    exclude: query.getAll("exclude"),
    stopWords: query.getAll("stop"),
    seeds: query.getAll("topic").map((seed) => {
      const [words, name = ""] = seed.split("\n");
      return { name, words: words.split(",").filter(Boolean) };
    }),
    types: COLUMN_TYPES.flatMap((type) =>
      query.getAll(typeKey(type)).map((column): Settings["types"][number] => [column, type]),
    ),
  };
  for (const name of NUMBERS) {
    const value = Number.parseFloat(query.get(name) ?? "");
    if (query.has(name)) settings[name] = Number.isFinite(value) ? value : undefined;
  }
  for (const name of TEXTS) {
    if (query.has(name)) Object.assign(settings, { [name]: query.get(name) || DEFAULTS[name] });
  }
  for (const name of SWITCHES) if (query.has(name)) settings[name] = query.get(name) === "true";
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = query.get(name) ?? "";
    if (choices.includes(value)) Object.assign(settings, { [name]: value });
  }
  return { sample, settings };
}
