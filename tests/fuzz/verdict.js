import { CoppiceError } from "coppice/predict";

const REFUSALS = ["INVALID_OPTION", "INVALID_DATA", "INVALID_MODEL", "UNSUPPORTED_MODEL", "LIMIT_EXCEEDED"];

/** Whether a check refused the input, and not a trap, a dead worker or a slip that was caught and wrapped. */
function isRefusal(error) {
  if (!(error instanceof CoppiceError)) return false;
  if (error.cause instanceof WebAssembly.RuntimeError || error.cause instanceof RangeError) return false;
  return REFUSALS.includes(error.code);
}

/** The result of `work`, or undefined if it is properly refused. Anything else is thrown on. */
export async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
}
