import { MAX_THREADS } from "../core/limits.js";
import { either, integer, type OptionsOf, ofType, oneOf, option, rule } from "../core/options.js";
import type { Progress } from "../core/types.js";

/** Checked by its shape and not with `instanceof`, since a signal may come from another frame. */
const anAbortSignal = rule<AbortSignal>("an AbortSignal", (value) => {
  const signal = value as Partial<AbortSignal> | null;
  return typeof signal?.aborted === "boolean" && typeof signal.addEventListener === "function";
});

export const RUN_OPTIONS = {
  /** Where random choices start. `"random"` is drawn from the system and recorded in `report.seed`. */
  seed: option(either(integer(0, Number.MAX_SAFE_INTEGER), oneOf("random")), { default: 0 }),
  /**
   * At most this many. More than the cores is honoured. Without shared memory a job gets one.
   * @default the cores, up to 16
   */
  threads: option(integer(1, MAX_THREADS)),
  /** The job rejects at once with `signal.reason`, also while it waits in the queue. */
  signal: option(anAbortSignal),
  /** Training stops at its next step and resolves with the model so far. */
  finishEarly: option(anAbortSignal),
  /**
   * Called four times a second at most, and always with the last step. If it throws, the job rejects with
   * that error.
   */
  onProgress: option(ofType<(progress: Progress) => void>("function")),
};

export interface RunOptions extends OptionsOf<typeof RUN_OPTIONS> {}
