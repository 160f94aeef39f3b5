// A model's methods are synchronous, and on a large forest some take seconds. So the page calls those on a
// copy of the model in a worker.

import type { TreeModel } from "coppice";
import type { Answer, Given, Question } from "./questions.js";

let copy: { of: TreeModel; worker: Worker } | undefined;
let queue: Promise<unknown> = Promise.resolve();

function workerOf(model: TreeModel): Worker {
  if (copy?.of !== model) {
    copy?.worker.terminate();
    copy = {
      of: model,
      worker: new Worker(new URL("./model-worker.ts", import.meta.url), { type: "module" }),
    };
    copy.worker.postMessage(model.save());
  }
  return copy.worker;
}

/** Asks the worker. Questions are sent one at a time, so one that is aborted early never runs. */
export function ask<Q extends Question>(
  model: TreeModel,
  signal: AbortSignal,
  question: Q,
  ...given: Given<Q>
): Promise<Answer<Q>> {
  const send = () =>
    new Promise<Answer<Q>>((resolve, reject) => {
      signal.throwIfAborted();
      const worker = workerOf(model);
      worker.onmessage = ({ data }) =>
        "error" in data ? reject(new Error(data.error)) : resolve(data.value);
      worker.onerror = () => {
        copy = undefined;
        reject(new Error("Part of the page did not load. Check your connection, then reload."));
      };
      worker.postMessage([question, given]);
    });
  const answer = queue.then(send, send);
  queue = answer;
  return answer;
}
