// Every call into a training binary, with its request and its reply.
// Each is a method of `Session` in `src/wasm/train`, which refuses a field that it does not know.

import type { DatasetOperations } from "./dataset.js";
import type { TopicOperations } from "./topics.js";
import type { TreeOperations } from "./trees.js";

export interface Operations extends DatasetOperations, TreeOperations, TopicOperations {
  randomSeed: { request: undefined; reply: number };
  /** The job's measurements, for its report. */
  summary: {
    request: undefined;
    reply: {
      phases: [phase: string, seconds: number][];
      peakBytes: number;
      parallel: { seconds: number; barriers: number };
    };
  };
}

export type Operation = keyof Operations;
export type RequestOf<Name extends Operation> = Operations[Name]["request"];
export type ReplyOf<Name extends Operation> = Operations[Name]["reply"];
