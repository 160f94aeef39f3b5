// Opens what the page already has: a sample, or a model from the shelf.

import { fromAddress, toAddress } from "../address.js";
import { download } from "../export/download.js";
import { modelFileName } from "../export/snippets.js";
import { addressOf, adopt, fileOf } from "../results.js";
import { type Sample, samplePath } from "../samples.js";
import type { Settings } from "../settings.js";
import { loadShelved, resume, trainWithin } from "../setup/train.js";
import { checksumOf } from "../shelf/checksum.js";
import { findEntry, refreshShelf } from "../shelf/entries.js";
import type { Shelved } from "../shelf/storage.js";
import { type Source, showWork, state, update } from "../store.js";
import { type Work, work } from "../work.js";
import { confirmLeaving, readAsFor } from "./open.js";
import { readData, withTypes } from "./table.js";

/** The build writes this. It is empty under the development server. */
declare const SAMPLE_HASHES: Record<string, string | undefined>;

async function fetchSample(sample: Sample, { signal }: Work): Promise<Source> {
  const integrity = SAMPLE_HASHES[sample.id];
  const response = await fetch(samplePath(sample.id, integrity), { signal, integrity }).catch(
    () => undefined,
  );
  if (!response)
    throw new Error("This sample needs a connection the first time. If you have one, reload the page.");
  if (!response.ok)
    throw new Error(`The server answered ${response.status}. Try again, or open a file of your own.`);
  return { name: sample.title, blob: await response.blob(), layout: "table", reading: {}, sample };
}

/** A model that the shelf has for these settings is shown again, with its names and its threshold. */
function openSample(sample: Sample, settings: Settings, entry?: Shelved): Promise<void> {
  return work(`Opening ${sample.title}`, `Could not train on ${sample.title}`, async (job) => {
    // A link to the sample that is shown is itself a change of its set-up.
    if (state.atHome || state.data?.sample !== sample) await confirmLeaving(job);
    const data = await withTypes(await readData(await fetchSample(sample, job), job), settings.types, job);
    if (entry && (await resume(entry, data, job))) return;
    job.signal.throwIfAborted();
    update({ data, settings, result: undefined, follows: undefined, edited: false, tab: "data" });
    showWork(toAddress(sample, settings));
    await trainWithin(job, data);
  });
}

/** The model opens beside its data if that is a sample or is open, and otherwise alone. */
export function openShelved(entry: Shelved): Promise<void> {
  return work(`Opening ${entry.title}`, `Could not open ${entry.title}`, async (job) => {
    await confirmLeaving(job);
    const sample = entry.address === undefined ? undefined : fromAddress(entry.address)?.sample;
    const source = sample ? await fetchSample(sample, job).catch(() => undefined) : state.data;
    const isItsData = source && entry.source?.checksum === (await checksumOf(source.blob));
    if (isItsData && (await resume(entry, await readAsFor(entry, source, job), job))) return;
    await adopt(await loadShelved(entry), undefined, job.signal);
  });
}

export const downloadShelved = (entry: Shelved): Promise<void> =>
  work(`Saving ${entry.title}`, `Could not save ${entry.title}`, async () => {
    const result = await loadShelved(entry);
    download(modelFileName(result), new Blob([fileOf(result)]));
  });

export async function openAddress(): Promise<void> {
  await refreshShelf();
  const key = new URLSearchParams(location.hash.slice(1)).get("model") ?? undefined;
  const entry = key === "last" ? state.shelf[0] : findEntry(key);
  if (entry) return openShelved(entry);
  const { sample, settings } = fromAddress(location.hash) ?? {};
  if (sample && settings) {
    const address = toAddress(sample, settings);
    return openSample(
      sample,
      settings,
      state.shelf.find((one) => addressOf(one) === address),
    );
  }
  const title = key === undefined ? "There is no such sample" : "This browser does not have that model";
  update({
    problem: { title, message: "Pick one of the samples, or open a file of your own.", choices: [] },
  });
}
