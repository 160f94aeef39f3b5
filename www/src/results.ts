// Makes a model the page's result, and keeps it and the user's changes to it on the shelf.

import type { TopicModel, TreeModel } from "coppice";
import { toAddress } from "./address.js";
import { checksum, checksumOf } from "./shelf/checksum.js";
import { describe, scoresOf, titleOf } from "./shelf/describe.js";
import { amend, findEntry, shelve } from "./shelf/entries.js";
import { type Shelved, withoutCells } from "./shelf/storage.js";
import {
  type Data,
  type Result,
  showWork,
  state,
  type TopicResult,
  type TreeResult,
  update,
} from "./store.js";
import { columnInMetadata, givenNames, namesOf, saveNamed } from "./topics/names.js";

let results = 0;

/** A model that is already on the shelf gets its names and its threshold from there. */
export async function resultOf(
  model: TreeModel | TopicModel,
  name: string,
  key = checksum(model.save()),
): Promise<Result> {
  const kept = findEntry(key);
  const common = { id: ++results, key, name, report: model.report ?? kept?.report };
  if (model.kind !== "topics") return { ...common, kind: "trees", model, threshold: kept?.threshold };
  const coherence = model.training?.coherence ?? kept?.coherence;
  const column = kept?.settings?.text ?? columnInMetadata(model);
  return { ...common, kind: "topics", model, coherence, column, ...(await namesOf(model, kept?.names)) };
}

export const fileOf = (result: Result): Uint8Array<ArrayBuffer> =>
  result.kind === "trees" ? result.model.save({ threshold: result.threshold }) : saveNamed(result);

/** Two models have the same one if they were scored on the same column of the same rows. */
export async function testKey(
  { blob, layout, reading }: Data,
  column: string,
  rows: number[] = [],
): Promise<string> {
  return JSON.stringify([await checksumOf(blob), layout, reading.sheet, column, checksum(rows)]);
}

/** What the shelf keeps of a model's training. */
async function recordOf(result: Result, data: Data): Promise<Partial<Shelved>> {
  const { origin, report } = result;
  if (!origin) return {};
  const { settings } = origin;
  const { blob, layout, reading, sample } = data;
  return {
    name: result.name,
    settings,
    source: { checksum: await checksumOf(blob), layout, reading },
    testedOn: await ("heldOutRows" in origin
      ? testKey(data, settings.target, origin.heldOutRows)
      : testKey(data, settings.text)),
    address: sample && toAddress(sample, settings),
    // The samples are public, so only their warnings may be kept.
    report: report && { ...withoutCells(report), warnings: sample ? report.warnings : [] },
    scores: scoresOf(result),
  };
}

/** A sample's own address stands for its whole training, so a model that was stopped early adds its key. */
export const addressOf = ({ address, key, report }: Shelved): string =>
  address ? address + (report?.finishedEarly ? `&model=${key}` : "") : `#model=${key}`;

/** Shows `result` and puts it on the shelf. Without `data`, the page shows the model alone. */
export async function adopt(result: Result, data: Data | undefined, signal: AbortSignal): Promise<void> {
  const { key, name, model } = result;
  const bytes = model.save();
  const kept = findEntry(key);
  const entry: Shelved = {
    key,
    name,
    title: titleOf(result),
    savedAt: Date.now(),
    scores: scoresOf(result),
    ...kept,
    ...(model.report && { savedAt: Date.now() }),
    ...(data && (await recordOf(result, data))),
    ...(result.kind === "topics" && { names: givenNames(result), coherence: result.coherence }),
    about: describe(result),
    bytes: bytes.length,
  };
  signal.throwIfAborted();
  await shelve(entry, bytes);
  signal.throwIfAborted();
  const tab = result.kind === "topics" ? "topics" : result.origin ? "score" : "explain";
  update({ data, result, tab, follows: undefined });
  showWork(addressOf(entry));
}

/** An empty name brings the topic's label back. */
export function renameTopic(result: TopicResult, topic: number, name: string): void {
  const renamed = { ...result, names: result.names.with(topic, name || result.labels[topic]) };
  // A seed names its topic anew in every training, so it has to follow.
  const follow = <T extends { name: string }>(seed: T): T =>
    name && seed.name === result.names[topic] ? { ...seed, name } : seed;
  const kept = findEntry(result.key)?.settings;
  update({ result: renamed, settings: { ...state.settings, seeds: state.settings.seeds.map(follow) } });
  amend(result.key, {
    names: givenNames(renamed),
    settings: kept && { ...kept, seeds: kept.seeds.map(follow) },
  });
}

export function setThreshold(result: TreeResult, threshold: number): void {
  update({ result: { ...result, threshold } });
  amend(result.key, { threshold });
}
