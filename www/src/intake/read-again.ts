// Reads the open data in another way. The model stays, and so does the set-up as far as the columns do.

import type { ColumnType, Frame } from "coppice/files";
import type { Settings } from "../settings.js";
import { adapt, firstSettings } from "../setup/fit.js";
import { type Data, type Source, state, update } from "../store.js";
import { work } from "../work.js";
import { readData, withTypes } from "./table.js";

/** A file's set-up for each set of columns that it has had, so that going back to a sheet brings its set-up back. */
const setups = new WeakMap<Blob, Map<string, Settings>>();
const columnsOf = ({ types }: Frame): string => JSON.stringify(types.map(({ name }) => name));

export function readAgain(data: Data, change: Partial<Pick<Source, "layout" | "reading">>): Promise<void> {
  return work(`Reading ${data.name}`, `Could not read ${data.name}`, async (job) => {
    const plain = await readData({ ...data, ...change }, job);
    const known = (setups.get(data.blob) ?? new Map<string, Settings>()).set(
      columnsOf(data.frame),
      state.settings,
    );
    setups.set(data.blob, known);
    const earlier = known.get(columnsOf(plain.frame)) ?? state.settings;
    const read = await withTypes(plain, earlier.types, job);
    job.signal.throwIfAborted();
    update({ data: read, settings: adapt(earlier, read.frame) });
  });
}

export function changeType(data: Data, column: string, type: ColumnType): Promise<void> {
  return work(`Reading ${data.name}`, `${column} cannot be a ${type}`, async (job) => {
    const types: Settings["types"] = [
      ...state.settings.types.filter(([name]) => name !== column),
      [column, type],
    ];
    const read = await withTypes(data, types, job);
    job.signal.throwIfAborted();
    update({ data: read, settings: { ...state.settings, types }, edited: true });
  });
}

export function startAfresh(data: Data): Promise<void> {
  return work(`Reading ${data.name}`, `Could not read ${data.name}`, async (job) => {
    const read = await readData(data, job);
    job.signal.throwIfAborted();
    update({ data: read, settings: firstSettings(read.frame), follows: undefined, edited: false });
  });
}
