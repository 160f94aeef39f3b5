import type { Job } from "../job.js";
import type { RunOptions } from "../options.js";
import type { Family } from "../protocol.js";
import { giveUpSharedMemory, grantedThreads, type ThreadRange } from "./capabilities.js";
import { borrowPool, returnPool, takeTurn } from "./queue.js";
import { RunningJob } from "./running-job.js";
import { SharedMemoryTrap } from "./worker-pool.js";

/**
 * A job that has done nothing for this long is waiting for the user's code, such as a source of batches.
 * That code may itself be waiting for a job, so the queue moves on.
 */
const STALLED_MS = 1000;

/** Calls `action` when `signal` is aborted, or now if it is already. Returns what stops listening. */
function onAbort(signal: AbortSignal | undefined, action: () => void): () => void {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action);
  return () => signal?.removeEventListener("abort", action);
}

export interface JobOptions extends RunOptions {
  /** About how many values the job reads. A small job starts fewer threads by default. */
  cells?: number;
  /** Whose operations the job calls. It is "trees" if left out. */
  family?: Family;
}

/**
 * Runs `work` when its turn comes, with workers at its call. The options must have been checked.
 * After a `SharedMemoryTrap`, `work` is called a second time, so it must not use up what it is given.
 */
export function runJob<T>(options: JobOptions, work: (job: Job) => Promise<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const cleanUps: (() => void)[] = [];
    let release: ((error: unknown) => void) | undefined;
    let settled = false;

    function settle(error?: unknown): void {
      if (settled) return;
      settled = true;
      for (const cleanUp of cleanUps) cleanUp();
      release?.(error);
    }

    function fail(error: unknown): void {
      reject(error);
      settle(error);
    }

    /** Runs `work` on one pool. Resolves with nothing if its shared memory trapped. */
    async function attempt(threads: ThreadRange, started: number, passTurn: () => void) {
      const pool = borrowPool(options.family ?? "trees", threads);
      let trapped = false;
      const job = new RunningJob(pool, options, started, (error) => {
        if (!(error instanceof SharedMemoryTrap)) return fail(error);
        trapped = true;
        job.close(error);
      });
      const watch = setInterval(() => {
        if ((trapped || !pool.busy) && performance.now() - job.lastActive > STALLED_MS) passTurn();
      }, STALLED_MS);
      cleanUps.push(onAbort(options.finishEarly, () => pool.finishEarly()));
      // The pool of an earlier attempt has stopped, and needs no release.
      release = async (error) => {
        clearInterval(watch);
        job.close(error);
        await pool.end();
        returnPool(pool);
        passTurn();
      };
      try {
        const result = await work(job);
        job.flushProgress();
        return { result };
      } catch (error) {
        if (trapped) return undefined;
        throw error;
      } finally {
        clearInterval(watch);
      }
    }

    async function run(passTurn: () => void): Promise<void> {
      if (settled) return passTurn();
      const started = performance.now();
      let outcome = await attempt(grantedThreads(options.threads, options.cells), started, passTurn);
      if (!outcome && !settled) {
        outcome = await attempt(grantedThreads(1), started, passTurn);
        // The job is sound, so the fault was the runtime's.
        giveUpSharedMemory(
          "The runtime's threads trapped in shared memory, in a job that one thread finished.",
        );
      }
      // An async onProgress that throws on the last step has had its say by now.
      if (outcome) resolve(outcome.result);
      settle();
    }

    cleanUps.push(onAbort(options.signal, () => fail(options.signal?.reason)));
    if (!settled) takeTurn().then(run).catch(fail);
  });
}
