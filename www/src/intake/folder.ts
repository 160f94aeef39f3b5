// Opens a folder, or several files at once.

import { plural } from "../format.js";
import type { Source } from "../store.js";
import type { Answer, Work } from "../work.js";
import { ANSWERS } from "./choices.js";
import { decode } from "./documents.js";

export interface Found {
  file: File;
  path: string;
}

const TEXT = /^[^.]+$|\.(txt|text|md|markdown|rst|eml|log|\d+)$/i;
const TABLE = /\.(csv|tsv|xlsx|xlsm|parquet|json|jsonl|ndjson)$/i;
const OFFERED_TABLES = 12;

export async function filesIn(entries: FileSystemEntry[]): Promise<Found[]> {
  const found = [];
  const pending = [...entries];
  for (const entry of pending) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
      found.push({ file, path: entry.fullPath.slice(1) });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    for (let batch = await next(); batch.length > 0; batch = await next()) pending.push(...batch);
  }
  return found;
}

/** An answer about an encoding is for one file, unless the user gives it for all that are left. */
async function readTexts(files: Found[], job: Work): Promise<Map<Found, string>> {
  const texts = new Map<Found, string>();
  const read = (one: Found, encoding?: string) =>
    decode(one.file, encoding).then(
      (text) => texts.set(one, text),
      () => undefined,
    );
  for (const [done, one] of files.entries()) {
    job.signal.throwIfAborted();
    if (done % 200 === 0) job.onProgress({ phase: "reading", done, total: files.length, seconds: 0 });
    await read(one);
  }
  let last: Answer<string | undefined> | undefined;
  for (let left = files.filter((one) => !texts.has(one)); left.length > 0; ) {
    const answers: Answer<string | undefined>[] = [...ANSWERS.encoding, ["Skip it", undefined]];
    const offers = answers.map((answer) => [answer[0], { answer, chosen: left.slice(0, 1) }] as const);
    if (last && left.length > 1)
      offers.unshift([`The same for all ${left.length} that are left`, { answer: last, chosen: left }]);
    const { answer, chosen } = await job.ask(
      `How was ${left[0].path} saved?`,
      "It is not UTF-8 text, or what you chose for it.",
      offers,
    );
    last = answer;
    const [, encoding] = answer;
    if (encoding) for (const one of chosen) await read(one, encoding);
    left = encoding ? left.filter((one) => !texts.has(one)) : left.slice(chosen.length);
  }
  return texts;
}

/** Gives one of the tables, or a row for each text file. That has the folder's name, which is often the file's category. */
export async function folderSource(name: string, found: Found[], job: Work): Promise<Source> {
  const files = found.filter(({ path }) => !/(^|\/)\./.test(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const [tables, documents] = [TABLE, TEXT].map((ending) =>
    files.filter(({ file }) => ending.test(file.name)),
  );
  const skipped = (isRead: (one: Found) => boolean): string[] =>
    files.filter((one) => !isRead(one)).map(({ path }) => path);
  const answers: Answer<Found | undefined>[] = tables.slice(0, OFFERED_TABLES).map((one) => [one.path, one]);
  if (documents.length > 0)
    answers.push([`${plural(documents.length, "text file")}, as documents`, undefined]);
  if (answers.length === 0) throw new Error("It has no table, and no text files (.txt or .md).");
  const more =
    tables.length > OFFERED_TABLES
      ? ` These are the first ${OFFERED_TABLES} of its ${tables.length} tables.`
      : "";
  const table =
    answers.length === 1
      ? answers[0][1]
      : await job.ask(
          "What should be opened?",
          `A model learns from one table, or from text files.${more}`,
          answers,
        );
  if (table)
    return {
      name: table.file.name,
      blob: table.file,
      layout: "table",
      reading: {},
      skipped: skipped((one) => one === table),
    };

  const texts = await readTexts(documents, job);
  // A file without an ending may be a program or an image.
  for (const [one, text] of texts) if (text.includes("\0")) texts.delete(one);
  if (texts.size === 0) throw new Error("None of its files could be read as text.");
  const rows = documents
    .filter((one) => texts.has(one))
    .map((one) => {
      const row = { file: one.file.name, folder: one.path.split("/").at(-2) ?? null, text: texts.get(one) };
      return `${JSON.stringify(row)}\n`;
    });
  return {
    name,
    blob: new Blob(rows),
    layout: "folder",
    reading: {},
    skipped: skipped((one) => texts.has(one)),
  };
}
