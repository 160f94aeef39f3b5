import type { ColumnType, Label } from "coppice";

/** What a file holds: a table, a document in each line or paragraph, or the files of a folder. */
export type Layout = "table" | "lines" | "paragraphs" | "folder";

export interface Seed {
  name: string;
  words: string[];
}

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
  seeds: Seed[];
  stopWords: string[];
  phrases: boolean;
  stem: boolean;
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
  seeds: [],
  stopWords: [],
  phrases: false,
  stem: false,
};

export const COLUMN_TYPES: ColumnType[] = ["number", "category", "date", "time", "text"];

/** What the page calls its controls, by the name of the setting or of the package's option. */
export const LABELS = {
  target: "Column to predict",
  task: "Target holds",
  group: "Do several rows belong together?",
  time: "Is this a forecast?",
  positive: "Which outcome are you looking for?",
  rounds: "Rounds",
  trees: "Trees",
  learningRate: "Learning rate",
  leaves: "Leaves a tree",
  minLeafRows: "Least rows a leaf",
  classWeight: "Give rare classes more weight",
  seed: "Random seed",
  topics: "Number of topics",
  iterations: "Sweeps",
  phrases: "Join common two-word phrases",
  stem: "Count a word's forms as one",
  encoding: "Encoding",
  decimal: "Numbers",
  dateOrder: "Dates",
  header: "First row",
  sheet: "Sheet",
};
