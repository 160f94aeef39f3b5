// The page does one long thing at a time, and shows its progress, its questions or its failure.

import type { Progress } from "coppice";
import type { Frame } from "coppice/files";
import { inPageWords } from "./page-words.js";
import { type Busy, state, update } from "./store.js";

export type Answer<T> = readonly [label: string, value: T];

export interface Work {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** Starts the next stage. `stop` lets the user end it early and keep what there is. */
  stage(label: string, stop?: () => void): void;
  /** Names the table whose rows an error would count from here on, so that it can give the file's line. */
  about(frame: Frame): void;
  /** Waits for the user's answer. Declining to give one cancels the job. */
  ask<T>(title: string, message: string, answers: Answer<T>[]): Promise<T>;
}

/** Cancels the running job and starts `run`. It never rejects: an error is shown, titled `failure`. */
export async function work(
  label: string,
  failure: string,
  run: (work: Work) => Promise<void>,
): Promise<void> {
  state.busy?.cancel();
  const controller = new AbortController();
  const { signal } = controller;
  let table: Frame | undefined;
  const cancel = (): void => {
    controller.abort();
    update({ busy: undefined, problem: undefined });
  };
  const show = (change: Partial<Busy>): void => {
    if (!signal.aborted && state.busy) update({ busy: { ...state.busy, ...change } });
  };
  const ask = <T>(title: string, message: string, answers: Answer<T>[]) =>
    new Promise<T>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      const choices = answers.map(([label, value]) => ({
        label,
        run() {
          update({ problem: undefined });
          resolve(value);
        },
      }));
      update({ problem: { title, message, choices, isQuestion: true } });
    });
  update({ busy: { label, cancel, steps: [] }, problem: undefined });
  try {
    await run({
      signal,
      ask,
      onProgress: (progress) => show({ steps: [...(state.busy?.steps ?? []), progress] }),
      stage: (label, stop) => show({ label, stop, steps: [] }),
      about(frame) {
        table = frame;
      },
    });
    if (!signal.aborted) update({ busy: undefined });
  } catch (error) {
    if (signal.aborted) return;
    update({ busy: undefined, problem: { title: failure, message: inPageWords(error, table), choices: [] } });
  }
}
