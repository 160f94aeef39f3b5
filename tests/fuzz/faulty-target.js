// A target with one fault of each kind, to show that the fuzzer sees them.

import { CoppiceError } from "coppice/predict";

const fail = (error) => Promise.reject(error);
const CASES = [
  () => "opens",
  () => fail(new CoppiceError("INVALID_MODEL", "a proper refusal")),
  () => fail(new TypeError("a slip")),
  () => fail(new CoppiceError("WORKER_FAILED", "a dead worker")),
  () => fail(new CoppiceError("INVALID_MODEL", "a trap", { cause: new WebAssembly.RuntimeError() })),
  () => process.exit(1),
  () => new Promise(() => {}),
  () => "opens",
];

export const generate = (dice) => dice.seed;
export const open = (index) => CASES[index]();
export function use() {}
