export * from "./predict.js";
export type { Progress, RunOptions } from "./types.js";
