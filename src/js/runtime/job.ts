import type { Yielder } from "../core/pacing.js";
import type { Progress, Report, Warning } from "../core/types.js";
import type { Operation, ReplyOf, RequestOf } from "./operations/all.js";

/** Progress as the engine gives it: top words are still word ids. */
export interface EngineProgress extends Omit<Progress, "seconds" | "topWords"> {
  topWords?: number[][];
}

/**
 * The caller's side of one running job. `runJob(options, async (job) => ...)` hands it out.
 * Its `yieldIfDue` rejects once the job is aborted.
 */
export interface Job extends Yielder {
  /** The seed, with `"random"` resolved. */
  readonly seed: () => Promise<number>;
  /**
   * Runs an operation on the coordinator. Calls run in the order made, so a caller may keep a few in
   * flight. Rejects once the job is aborted or a worker fails.
   */
  call<Name extends Operation>(
    operation: Name,
    request: RequestOf<Name>,
    transfer?: Transferable[],
  ): Promise<ReplyOf<Name>>;
  /** Charges the time of `work`, done on the caller's thread, to a phase of the report. */
  timed<T>(phase: string, work: () => T | Promise<T>): Promise<T>;
  /** Reports progress made on the caller's thread. */
  progress(progress: Omit<Progress, "seconds">): void;
  /** Gives the vocabulary that turns the engine's top words into text. */
  nameWords(vocabulary: readonly string[]): void;
  warn(warning: Warning): void;
  /** Ends the measurements and adds what only the trainer knows. */
  report(parts: Pick<Report, "options" | "history" | "finishedEarly" | "bestIteration">): Promise<Report>;
}
