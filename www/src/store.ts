import type { Progress, Report, TopicModel, TreeModel } from "coppice";
import type { Frame, TableOptions } from "coppice/files";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Sample } from "./samples.js";
import { DEFAULTS, type Settings } from "./settings.js";
import type { Assessment } from "./tables/assess.js";

export interface Data {
  name: string;
  /** The table as it was opened. Loose documents have no such file. */
  file?: Blob;
  /** What the user told the reader, such as `sheet`. Column types are in the settings. */
  reading: TableOptions;
  frame: Frame;
  sample?: Sample;
}

/** What a model was trained on, and how. Later changes to the data or the settings do not reach it. */
export interface Origin extends Pick<Data, "frame" | "file" | "reading"> {
  settings: Settings;
}

interface AnyResult {
  /** Differs for every model that the page has had. */
  id: number;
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
  /** Each topic's name: the user's, or else the model's. The saved model has them as `names`. */
  names: string[];
  /** The column of text that it was trained on, where that is known. It outlives `origin`. */
  column?: string;
  coherence?: number[];
  origin?: Origin & { mixtures: Float64Array };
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

export interface Problem {
  title: string;
  message: string;
  choices: { label: string; run(): void }[];
}

export type Tab = "data" | "score" | "explain" | "topics" | "try" | "take" | "hood";

export interface State {
  data?: Data;
  settings: Settings;
  result?: Result;
  busy?: Busy;
  problem?: Problem;
  tab: Tab;
  /** The name of the model that this browser has kept. */
  kept?: string;
}

export let state: State = { settings: DEFAULTS, tab: "data" };
const listeners = new Set<(state: State) => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener(state);
}

export function subscribe(listener: (state: State) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const changeSettings = (change: Partial<Settings>): void =>
  update({ settings: { ...state.settings, ...change } });

export function useStore(): State {
  const [, setSeen] = useState(state);
  useLayoutEffect(() => subscribe(setSeen), []);
  return state;
}
