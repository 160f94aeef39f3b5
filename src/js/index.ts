export * from "./predict.js";
export type { Progress, RunOptions } from "./types.js";
export { type Capabilities, capabilities } from "./workers/capabilities.js";
