import { setImmediate } from "node:timers";

// A test runner's fake timers replace the global function with one that never calls back.
const schedule = setImmediate;

export const nextTurn = (): Promise<void> => new Promise((resolve) => schedule(resolve));
