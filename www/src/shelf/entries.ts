// Keeps the page's list of models in step with the stored one.

import { state, update } from "../store.js";
import { deleteEntry, readEntries, type Shelved, writeEntry } from "./storage.js";

let changes = 0;

function show(entries: Shelved[]): void {
  changes++;
  update({ shelf: entries.toSorted((a, b) => b.savedAt - a.savedAt) });
}

const othersThan = ({ key }: Shelved): Shelved[] => state.shelf.filter((entry) => entry.key !== key);

export const findEntry = (key?: string): Shelved | undefined =>
  state.shelf.find((entry) => entry.key === key);

export async function refreshShelf(): Promise<void> {
  const before = changes;
  // Private windows may refuse storage. The page works without it.
  const entries = await readEntries().catch(() => state.shelf);
  // What was changed meanwhile is newer than what was read.
  if (changes === before) show(entries);
}

export async function shelve(entry: Shelved, bytes: Uint8Array): Promise<void> {
  try {
    await writeEntry(entry, bytes);
    show([entry, ...othersThan(entry)]);
    update({ unshelved: false });
  } catch {
    update({ unshelved: true });
  }
}

/** A model that is not on the shelf stays off it. */
export function amend(key: string, change: Partial<Shelved>): void {
  const entry = findEntry(key);
  if (!entry) return;
  const changed = { ...entry, ...change };
  show([changed, ...othersThan(entry)]);
  writeEntry(changed).catch(() => update({ unshelved: true }));
}

export async function unshelve(entry: Shelved): Promise<void> {
  await deleteEntry(entry);
  show(othersThan(entry));
}
