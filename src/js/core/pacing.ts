// Long work on a thread that has other things to do: the page's, or a worker's that must hear a cancel.

import { nextTurn } from "./turn/next-turn.js";

/** What a long loop needs from its caller. A `Pacer` is one, and so is a running job. */
export interface Yielder {
  /** Lets the event loop take a turn if the thread has been busy for a while. Rejects to stop the work. */
  yieldIfDue(): Promise<void>;
}

/** Cuts work on one thread into slices, with a turn of the event loop between them. */
export class Pacer implements Yielder {
  private sliceStart = performance.now();

  /** Once `signal` is aborted, the next pause rejects with its reason. */
  constructor(
    private readonly sliceSeconds: number,
    private readonly signal?: AbortSignal,
  ) {}

  get secondsLeft(): number {
    return this.sliceSeconds - (performance.now() - this.sliceStart) / 1000;
  }

  /** A tight loop checks this and then calls `pause`, which spares it an `await` in most rounds. */
  get isDue(): boolean {
    return this.secondsLeft <= 0;
  }

  async pause(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.sliceStart = performance.now();
  }

  async yieldIfDue(): Promise<void> {
    if (this.isDue) await this.pause();
  }

  /** Calls `work` for consecutive ranges that cover 0 to `count`, and pauses between them when due. */
  async forRanges(count: number, work: (from: number, to: number) => void, step = 16384): Promise<void> {
    for (let from = 0; from < count; from += step) {
      work(from, Math.min(count, from + step));
      if (this.isDue) await this.pause();
    }
  }

  /** Calls `work` for each index. It checks the clock more often, for costly items such as text to parse. */
  forEach(count: number, work: (index: number) => void): Promise<void> {
    const run = (from: number, to: number): void => {
      for (let index = from; index < to; index++) work(index);
    };
    return this.forRanges(count, run, 256);
  }
}
