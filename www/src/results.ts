// Makes a model the page's result, and keeps it for the next visit.

import { inferTopics, loadModel, type TopicModel, type TreeModel } from "coppice";
import { type Kept, writeKept } from "./kept.js";
import { pause } from "./pacing.js";
import type { Sample } from "./samples.js";
import { DEFAULTS, type Settings, toAddress } from "./settings.js";
import { type Data, type Result, state, type TopicResult, type TreeResult, update } from "./store.js";
import { assess } from "./tables/assess.js";
import { split } from "./tables/split.js";
import { trainTable } from "./tables/train.js";
import { documentsOf, trainText } from "./topics/train.js";
import { type Work, work } from "./work.js";

let results = 0;
/** The sample and settings that the current result came from. */
let address: string | undefined;

export const sampleSettings = (sample: Sample): Settings => ({ ...DEFAULTS, ...sample.settings });

/** Leaving the first screen adds a step to the history, so that Back returns to it. */
export function showAddress(hash: string): void {
  history[location.hash === "" ? "pushState" : "replaceState"](null, "", hash);
}

export function resultOf(model: TreeModel | TopicModel, name: string, kept?: Kept): Result {
  const common = { id: ++results, name, report: model.report ?? kept?.report };
  if (model.kind !== "topics") return { ...common, kind: "trees", model };
  const saved = (model.metadata as { topicNames?: unknown[] } | null | undefined)?.topicNames;
  const names = Array.from({ length: model.topics }, (_, topic) =>
    typeof saved?.[topic] === "string" ? saved[topic] : "",
  );
  return { ...common, kind: "topics", model, names, coherence: model.training?.coherence ?? kept?.coherence };
}

export function fileOf(result: Result): Uint8Array<ArrayBuffer> {
  const { model } = result;
  if (result.kind === "trees") return result.model.save({ threshold: result.threshold });
  const others = typeof model.metadata === "object" ? model.metadata : {};
  return model.save({ metadata: { ...others, topicNames: result.names } });
}

async function keep(result: Result): Promise<void> {
  const { name, report } = result;
  const coherence = result.kind === "topics" ? result.coherence : undefined;
  if (await writeKept({ name, report, coherence, address, bytes: fileOf(result) })) update({ kept: name });
}

export async function adopt(result: Result, sample?: Sample): Promise<void> {
  address = sample && result.origin && toAddress(sample.id, result.origin.settings, sampleSettings(sample));
  showAddress(address ?? "#model=last");
  update({ result, tab: result.kind === "topics" ? "topics" : result.origin ? "score" : "explain" });
  await keep(result);
}

export function renameTopic(result: TopicResult, topic: number, name: string): void {
  const renamed = { ...result, names: result.names.with(topic, name) };
  update({ result: renamed });
  void keep(renamed);
}

export function setThreshold(result: TreeResult, threshold: number): void {
  const changed = { ...result, threshold };
  update({ result: changed });
  void keep(changed);
}

async function obtain({ frame, name, file, reading }: Data, settings: Settings, job: Work, kept?: Kept): Promise<Result> {
  const stopper = new AbortController();
  const { signal, onProgress } = job;
  const run = { signal, onProgress, finishEarly: stopper.signal };
  const restored = kept && (await loadModel(kept.bytes));
  if (!restored) job.stage("Training", () => stopper.abort());
  await pause();

  if (settings.mode === "topics") {
    const model = restored?.kind === "topics" ? restored : await trainText(frame, settings, run);
    job.stage("Reading the topics");
    const mixtures =
      model.training?.mixtures() ??
      (await inferTopics(model, documentsOf(frame, settings.text), { signal, onProgress })).mixtures;
    return { ...resultOf(model, name, kept), origin: { frame, file, reading, settings, mixtures } } as Result;
  }
  const parts = await split(frame, settings);
  const model =
    restored && restored.kind !== "topics"
      ? restored
      : await trainTable(parts.training, settings, run, parts.heldOut);
  job.stage("Scoring the held-out rows");
  return {
    ...resultOf(model, name, kept),
    origin: { frame, file, reading, settings, ...(await assess(model, parts, settings.target, signal)) },
  } as Result;
}

/** `kept` is a model that was already trained on this data with these settings. */
export function train(data: Data, kept?: Kept): Promise<void> {
  const { settings } = state;
  return work(kept ? "Opening your last model" : "Training", "Could not train", async (job) => {
    const result = await obtain(data, settings, job, kept);
    job.signal.throwIfAborted();
    await adopt(result, data.sample);
  });
}
