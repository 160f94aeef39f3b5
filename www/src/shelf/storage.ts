// Keeps models in IndexedDB. The rows that they were trained on are never stored.

import type { Report } from "coppice";
import type { TableOptions } from "coppice/files";
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import { fromAddress } from "../address.js";
import type { Layout, Settings } from "../settings.js";

export interface Score {
  label: string;
  value: number;
  text: string;
  lowerIsBetter?: boolean;
}

/** All that is kept of a model but its bytes, which are stored apart so that listing and renaming stay quick. */
export interface Shelved {
  key: string;
  title: string;
  /** The name of the data that it was trained on, or of the file that it came in. */
  name: string;
  /** What kind of model it is, in words. */
  about?: string;
  bytes: number;
  savedAt: number;
  /** The first is the headline. */
  scores: Score[];
  settings?: Settings;
  /** Tells its data by a checksum, and says how that was read. */
  source?: { checksum: string; layout: Layout; reading: TableOptions };
  /** A checksum of the rows that it was tested on. */
  testedOn?: string;
  /** The sample and settings that it came from, if it came from a sample. */
  address?: string;
  report?: Report;
  coherence?: number[];
  /** The user's name for each topic, or "". */
  names?: string[];
  threshold?: number;
}

/** The one model that the release before the shelf kept. */
type Last = Pick<Shelved, "name" | "address" | "report" | "coherence"> & { bytes: Uint8Array };

const store = createStore("coppice", "models");
const [ENTRY, BYTES, LAST] = ["entry ", "bytes ", "last"];

/** A report without what may quote a cell: its warnings, and the options that are lists or tables. */
export function withoutCells(report: Report): Report {
  const options = Object.entries(report.options).filter(([, value]) => typeof value !== "object");
  return { ...report, warnings: [], options: Object.fromEntries(options) };
}

export const writeEntry = (entry: Shelved, bytes?: Uint8Array): Promise<void> =>
  setMany(
    [[ENTRY + entry.key, entry], ...(bytes ? [[BYTES + entry.key, bytes] as [string, unknown]] : [])],
    store,
  );

async function shelveLast({ name, bytes, address, report, coherence }: Last): Promise<void> {
  const savedAt = Date.now();
  const entry = { key: `kept-${bytes.length}`, title: name, name, bytes: bytes.length, savedAt, scores: [] };
  const settings = address ? fromAddress(address)?.settings : undefined;
  await writeEntry({ ...entry, settings, coherence, report: report && withoutCells(report) }, bytes);
  await delMany([LAST], store);
}

export async function readEntries(): Promise<Shelved[]> {
  const last = await get<Last>(LAST, store);
  if (last) await shelveLast(last);
  const wanted = (await keys<string>(store)).filter((key) => key.startsWith(ENTRY));
  return (await getMany<Shelved | undefined>(wanted, store)).filter((entry) => entry !== undefined);
}

export async function readBytes({ key }: Shelved): Promise<Uint8Array> {
  const bytes = await get<Uint8Array>(BYTES + key, store);
  if (!bytes) throw new Error("This browser no longer has that model.");
  return bytes;
}

export const deleteEntry = ({ key }: Shelved): Promise<void> => delMany([ENTRY + key, BYTES + key], store);
