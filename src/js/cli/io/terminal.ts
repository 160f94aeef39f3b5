// Standard error: progress, warnings and notes.

import type { Progress } from "../../core/types.js";
import type { Notice } from "../messages.js";
import { atExit, catchInterrupt } from "./signals.js";

const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";

/** A file's text must not move the cursor, or break a line of ours. */
export const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (character) => (/\s/.test(character) ? " " : "\ufffd"));

export class Terminal {
  #hasBar = false;

  constructor(private readonly isQuiet = false) {
    atExit(() => this.clear());
  }

  /** An `onProgress` that draws a bar, if there is a terminal to draw on. A `total` of 0 is unknown. */
  progress(label?: string): (progress: Pick<Progress, "phase" | "done" | "total">) => void {
    const { isTTY, columns } = process.stderr;
    if (this.isQuiet || !isTTY || process.env.TERM === "dumb") return () => {};
    return ({ phase, done, total }) => {
      const share = Math.min(1, done / total);
      const bar = `[${"#".repeat(Math.round(share * BAR_WIDTH) || 0).padEnd(BAR_WIDTH, "-")}]`;
      const title = label ? `${label}: ${phase}` : phase;
      const text = total > 0 ? `${bar} ${String(Math.floor(share * 100)).padStart(3)}% ${title}` : title;
      // A line that wraps could not be cleared.
      process.stderr.write(CLEAR_LINE + text.slice(0, (columns || 80) - 1));
      this.#hasBar = true;
    };
  }

  clear(): void {
    if (this.#hasBar) process.stderr.write(CLEAR_LINE);
    this.#hasBar = false;
  }

  note(text: string): void {
    this.clear();
    if (!this.isQuiet) process.stderr.write(`${printable(text)}\n`);
  }

  warn(notices: Notice[]): void {
    this.clear();
    for (const { message } of notices) this.note(`warning: ${message}`);
  }

  /** A signal that the first Ctrl+C aborts, for training to finish early. */
  stopSignal(): AbortSignal {
    const signal = catchInterrupt();
    signal.onabort = () => this.note("Stopping with the model so far. Press Ctrl+C again to quit at once.");
    return signal;
  }
}
