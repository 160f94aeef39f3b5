import type { ColumnType, Label } from "coppice";

/** What the user chose. A number that is absent is left to the package. */
export interface Settings {
  mode: "trees" | "topics";
  types: [column: string, type: ColumnType][];
  seed?: number;
  target: string;
  exclude: string[];
  /** The column that says which rows belong together. */
  group?: string;
  /** The column that orders the rows of a forecast. */
  time?: string;
  /** Of two classes, the one that the user is looking for. */
  positive?: Label;
  learner: "boosted" | "forest" | "gam";
  task: "auto" | "classification" | "regression";
  rounds?: number;
  learningRate?: number;
  leaves?: number;
  minLeafRows?: number;
  balanced: boolean;
  text: string;
  topics?: number;
  iterations?: number;
  stopWords: string[];
  phrases: boolean;
}

export const DEFAULTS: Settings = {
  mode: "trees",
  types: [],
  target: "",
  exclude: [],
  learner: "boosted",
  task: "auto",
  balanced: false,
  text: "",
  stopWords: [],
  phrases: false,
};

const NUMBERS = ["seed", "rounds", "learningRate", "leaves", "minLeafRows", "topics", "iterations"] as const;
const CHOICES = {
  mode: ["trees", "topics"],
  learner: ["boosted", "forest", "gam"],
  task: ["auto", "classification", "regression"],
};
export const COLUMN_TYPES: ColumnType[] = ["number", "category", "date", "time", "text"];

/** The part of the URL after `#`, which a browser never sends. It holds what differs from `base`. */
export function toAddress(sample: string, settings: Settings, base: Settings): string {
  const query = new URLSearchParams({ sample });
  for (const name of [
    ...NUMBERS,
    "mode",
    "learner",
    "task",
    "target",
    "text",
    "balanced",
    "phrases",
  ] as const) {
    if (settings[name] !== base[name]) query.set(name, String(settings[name] ?? ""));
  }
  for (const column of settings.exclude) query.append("exclude", column);
  for (const word of settings.stopWords) query.append("stop", word);
  for (const [column, type] of settings.types) query.append(type === "text" ? "words" : type, column);
  return `#${query}`;
}

export function fromAddress(query: URLSearchParams, base: Settings): Settings {
  const settings: Settings = {
    ...base,
    target: query.get("target") ?? base.target,
    text: query.get("text") ?? base.text,
    balanced: query.get("balanced") === "true",
    phrases: query.get("phrases") === "true",
    exclude: query.getAll("exclude"),
    stopWords: query.getAll("stop"),
    types: COLUMN_TYPES.flatMap((type) =>
      query.getAll(type === "text" ? "words" : type).map((column): [string, ColumnType] => [column, type]),
    ),
  };
  for (const name of NUMBERS) {
    const value = query.get(name);
    if (value !== null) settings[name] = value === "" ? undefined : Number(value);
  }
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = query.get(name) ?? "";
    if (choices.includes(value)) Object.assign(settings, { [name]: value });
  }
  return settings;
}
