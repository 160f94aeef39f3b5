import type { Progress, Report, TopicModel, TreeModel } from "coppice";
import type { Frame, TableOptions } from "coppice/files";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Sample } from "./samples.js";
import { DEFAULTS, type Layout, type Settings } from "./settings.js";
import type { Shelved } from "./shelf/storage.js";
import type { Assessment } from "./tables/assess.js";

/** What the user opened, and how it is to be read. */
export interface Source {
  name: string;
  blob: Blob;
  layout: Layout;
  /** What the user told the reader, such as `sheet`. Column types are in the settings. */
  reading: TableOptions;
  sample?: Sample;
  /** The paths of a folder's files that were not read. */
  skipped?: string[];
}

export interface Data extends Source {
  frame: Frame;
  /** The table as it was opened. Loose documents have no such file. */
  file?: Blob;
  /** The sheets to choose from, in a workbook that has data on several. */
  sheets?: string[];
}

/** What a model was trained on, and how. Later changes to the data or the settings do not reach it. */
export interface Origin extends Pick<Data, "frame" | "file" | "reading"> {
  settings: Settings;
}

interface AnyResult {
  /** Differs for every model that the page has had. */
  id: number;
  /** Its place on the shelf. */
  key: string;
  name: string;
  report?: Report;
}

export interface TreeResult extends AnyResult {
  kind: "trees";
  model: TreeModel;
  /** The threshold that the user set. It takes the place of the model's own. */
  threshold?: number;
  origin?: Origin & Assessment;
}

export interface TopicResult extends AnyResult {
  kind: "topics";
  model: TopicModel;
  /** Each topic's name: the user's, or else its label. The saved model has them as `names`. */
  names: string[];
  /** What the package calls each topic. */
  labels: string[];
  /** Names from the model before this one that fit none of its topics. */
  unplaced?: string[];
  /** The column of text that it was trained on, where that is known. It outlives `origin`. */
  column?: string;
  coherence?: number[];
  /** A document without a word that the model knows has the prior as its mixture, and `hasWords` false. */
  origin?: Origin & { mixtures: Float64Array; hasWords: boolean[] };
}

export type Result = TreeResult | TopicResult;

export interface Busy {
  label: string;
  cancel(): void;
  /** Ends training early and keeps the model so far. Only training has it. */
  stop?(): void;
  /** Every progress report of the current stage. */
  steps: Progress[];
}

/** A failure, or a question that the running job waits on. */
export interface Problem {
  title: string;
  message: string;
  choices: { label: string; run(): void }[];
  isQuestion?: boolean;
}

export type Tab = "data" | "score" | "explain" | "topics" | "try" | "take" | "hood" | "shelf";

export interface State {
  data?: Data;
  settings: Settings;
  /** The user has changed the set-up, and no model on the shelf has it yet. */
  edited?: boolean;
  /** The shelved model whose set-up the data was opened with. */
  follows?: Shelved;
  result?: Result;
  busy?: Busy;
  problem?: Problem;
  /** The first screen is shown, though work may be open behind it. */
  atHome: boolean;
  /** The address of the open work. */
  address?: string;
  tab: Tab;
  /** Newest first. */
  shelf: Shelved[];
  /** The browser refused to store the open model. */
  unshelved?: boolean;
}

export let state: State = { settings: DEFAULTS, atHome: true, tab: "data", shelf: [] };
const listeners = new Set<(state: State) => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener(state);
}

function subscribe(listener: (state: State) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const changeSettings = (change: Partial<Settings>): void =>
  update({ settings: { ...state.settings, ...change }, edited: true });

/** Shows the open work. Leaving the first screen adds a step to the history, so that Back returns to it. */
export function showWork(address = state.address): void {
  history[location.hash === "" ? "pushState" : "replaceState"](null, "", address);
  update({ address, atHome: false });
}

export function useStore(): State {
  const [, setSeen] = useState(state);
  useLayoutEffect(() => subscribe(setSeen), []);
  return state;
}
