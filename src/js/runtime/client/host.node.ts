// Workers in Node, Deno and Bun. host.ts is its twin.
import { availableParallelism } from "node:os";
import { clearTimeout, setTimeout } from "node:timers";
import { type TransferListItem, Worker } from "node:worker_threads";
import source from "#inline/worker.js";
import type { Thread, ThreadEvents } from "../protocol.js";
import { cpuQuota } from "./cpu-quota.js";

let quota: number | undefined;

export function cores(): number {
  quota ??= cpuQuota();
  return Math.min(availableParallelism(), quota);
}

export const whyNoSharedMemory = (): string | undefined =>
  typeof SharedArrayBuffer === "function" ? undefined : "This runtime has no SharedArrayBuffer.";

export function backgroundTimer(milliseconds: number, action: () => void): () => void {
  const timer = setTimeout(action, milliseconds).unref();
  return () => clearTimeout(timer);
}

export async function spawn({ message, died }: ThreadEvents): Promise<Thread> {
  // From text, not from a file: it starts sooner, and no server-side bundler can leave it behind.
  const script = `((self) => {${source}})(require("node:worker_threads").parentPort)`;
  const worker = new Worker(script, { eval: true, execArgv: [] });
  worker.on("message", message);
  worker.on("messageerror", (error) => died(String(error)));
  worker.on("error", (error) => died(String(error)));
  worker.on("exit", (code) => died(`it exited with code ${code}`));
  return {
    post: (command, transfer) => worker.postMessage(command, transfer as TransferListItem[]),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}
