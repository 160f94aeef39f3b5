// Opens what the user brings: a file, a folder or pasted text.

import { loadModel } from "coppice";
import { adopt, resultOf } from "../results.js";
import { firstSettings, suits } from "../setup/fit.js";
import { resume } from "../setup/train.js";
import { checksumOf } from "../shelf/checksum.js";
import { findEntry } from "../shelf/entries.js";
import type { Shelved } from "../shelf/storage.js";
import { type Data, type Source, showWork, state, update } from "../store.js";
import { type Work, work } from "../work.js";
import { guessDocuments } from "./documents.js";
import { filesIn, folderSource } from "./folder.js";
import { kindOf } from "./kinds.js";
import { readData, withTypes } from "./table.js";

const PASTED = "Pasted text";

/** Models are on the shelf with their set-ups, so only a set-up that was never trained can be lost. */
export async function confirmLeaving(job: Work): Promise<void> {
  if (!state.data || !state.edited) return;
  const message = `You changed the set-up of ${state.data.name} and have not trained with it, so it will be lost.`;
  await job.ask("Leave your set-up?", message, [["Leave it", true]]);
}

/** Reads a source as it was read for a shelved model. Of a file that has changed since, only the types carry over. */
export async function readAsFor(entry: Shelved, source: Source, job: Work): Promise<Data> {
  const { checksum, ...how } = entry.source ?? {};
  const isSame = checksum === (await checksumOf(source.blob));
  const data = await readData(isSame ? { ...source, ...how } : source, job);
  try {
    return await withTypes(data, entry.settings?.types ?? [], job);
  } catch (error) {
    if (isSame || job.signal.aborted) throw error;
    return data;
  }
}

/** The shelved model whose set-up best suits a source. `open` is the one that the page shows without its data. */
function earlierModel({ name, layout }: Source, checksum: string, open?: Shelved): Shelved | undefined {
  const trained = [open, ...state.shelf].filter((entry) => entry?.settings);
  // Of pasted text the user has just said what it is, and every paste has the same name.
  const isPasted = name === PASTED;
  return (
    trained.find(
      (entry) => entry?.source?.checksum === checksum && (!isPasted || entry.source.layout === layout),
    ) ?? trained.find((entry) => entry === open || (!isPasted && entry?.name === name))
  );
}

/** Data that has been trained on before comes back with its set-up, and to the model that is open without its data. */
function openSource(name: string, load: (job: Work) => Promise<Source>): Promise<void> {
  return work(`Reading ${name}`, `Could not read ${name}`, async (job) => {
    await confirmLeaving(job);
    const source = await load(job);
    const sum = await checksumOf(source.blob);
    const open = state.data || state.atHome ? undefined : state.result;
    const entry = earlierModel(source, sum, findEntry(open?.key));
    const data = await (entry ? readAsFor(entry, source, job) : readData(source, job));
    if (
      entry &&
      entry.key === open?.key &&
      entry.source?.checksum === sum &&
      (await resume(entry, data, job))
    )
      return;
    job.signal.throwIfAborted();
    const follows = entry?.settings && suits(entry.settings, data.frame) ? entry : undefined;
    const earlier = follows?.settings;
    const types = (entry?.settings?.types ?? []).filter(([column, type]) =>
      data.frame.types.some((read) => read.name === column && read.type === type),
    );
    update({
      data,
      settings: { ...(earlier ?? firstSettings(data.frame)), types },
      follows,
      result: undefined,
      edited: false,
      tab: "data",
    });
    showWork("#data=own");
  });
}

function openModel(file: File, isOurs: boolean): Promise<void> {
  return work(`Opening ${file.name}`, `Could not open ${file.name}`, async (job) => {
    await confirmLeaving(job);
    const model = await (isOurs ? loadModel(file) : (await import("coppice/interop")).importModel(file));
    // A file is shown as it is, whatever names or threshold the same model has had on the shelf since its training.
    await adopt(await resultOf(model, file.name, `file-${await checksumOf(file)}`), undefined, job.signal);
  });
}

export async function openFiles(files: File[]): Promise<void> {
  const [file] = files;
  if (files.length > 1 || file.webkitRelativePath) {
    const found = files.map((one) => ({ file: one, path: one.webkitRelativePath || one.name }));
    const name = file.webkitRelativePath.split("/")[0] || `${files.length} files`;
    return openSource(name, (job) => folderSource(name, found, job));
  }
  // A file that cannot be read at all fails again below, where that is reported.
  const kind = await kindOf(file).catch(() => "table" as const);
  if (kind === "coppice" || kind === "foreign model") return openModel(file, kind === "coppice");
  return openSource(file.name, async () => ({ name: file.name, blob: file, layout: kind, reading: {} }));
}

export function openFolders(entries: FileSystemEntry[]): Promise<void> {
  const [{ name }] = entries;
  return openSource(name, async (job) => folderSource(name, await filesIn(entries), job));
}

export function openPasted(text: string, as: "table" | "documents"): Promise<void> {
  const layout = as === "table" ? as : guessDocuments(text);
  return openSource(PASTED, async () => ({ name: PASTED, blob: new Blob([text]), layout, reading: {} }));
}
