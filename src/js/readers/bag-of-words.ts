// Reads LDA-C and UCI, two text formats for counts of words in documents.

import { CoppiceError, show } from "../core/errors.js";
import { MAX_CORPUS_DOCUMENTS, MAX_DISTINCT_WORDS } from "../core/limits.js";
import type { Csr } from "../core/types.js";
import { checkSize } from "../frame/counts.js";
import { textOf } from "./text.js";

type Refuse = (problem: string) => never;

const READERS = { "LDA-C": "readLdaC", UCI: "readUci" };

/** Visits the fields of each line that has any. */
function eachLine(
  format: keyof typeof READERS,
  source: string | Uint8Array,
  visit: (fields: string[], refuse: Refuse) => void,
) {
  const text = textOf(READERS[format], source);
  let line = 0;
  const refuse: Refuse = (problem) => {
    throw new CoppiceError("INVALID_DATA", `Line ${line} of the ${format} data ${problem}.`, {
      row: line - 1,
    });
  };
  for (const [, content] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    const trimmed = content.trim();
    if (trimmed !== "") visit(trimmed.split(/\s+/), refuse);
  }
}

function whole(field: string, what: string, refuse: Refuse): number {
  if (/^\d{1,10}(\.0*)?$/.test(field) && Number(field) < 2 ** 32) return Number(field);
  return refuse(`has ${show(field)} for ${what}, which must be a whole number`);
}

/** Removes the line ends and blank last lines that are left when a vocabulary file is split. */
function cleanVocabulary(vocabulary: readonly string[] | undefined): string[] | undefined {
  if (vocabulary === undefined) return undefined;
  if (!Array.isArray(vocabulary) || Array.from(vocabulary).some((word) => typeof word !== "string")) {
    throw new CoppiceError("INVALID_OPTION", "The vocabulary must be an array of strings.", {
      option: "vocabulary",
    });
  }
  const words = vocabulary.map((word) => word.trim());
  while (words.at(-1) === "") words.pop();
  return words;
}

/** Reads LDA-C: a line of `N id:count ...` for each document, with word ids from 0. */
export function readLdaC(source: string | Uint8Array, vocabulary?: readonly string[]): Csr {
  const names = cleanVocabulary(vocabulary);
  const [indptr, indices, values]: number[][] = [[0], [], []];
  let width = names?.length ?? 0;
  eachLine("LDA-C", source, ([first, ...entries], refuse) => {
    const promised = whole(first, "its number of entries", refuse);
    if (promised !== entries.length) refuse(`starts with ${promised}, but has ${entries.length} entries`);
    for (const entry of entries) {
      const parts = entry.split(":");
      if (parts.length !== 2) refuse(`has ${show(entry)}, which is not id:count`);
      const word = whole(parts[0], "a word id", refuse);
      if (names && word >= width) refuse(`has the word id ${word}, out of range for ${width} words from 0`);
      width = Math.max(width, word + 1);
      indices.push(word);
      values.push(whole(parts[1], "a count", refuse));
    }
    checkSize(width, MAX_DISTINCT_WORDS, "distinct words");
    indptr.push(indices.length);
  });
  if (indptr.length === 1) throw new CoppiceError("INVALID_DATA", "The LDA-C data is empty.");
  return {
    format: "csr",
    indptr: Uint32Array.from(indptr),
    indices: Uint32Array.from(indices),
    values: Uint32Array.from(values),
    shape: [indptr.length - 1, width],
    ...(names && { names }),
  };
}

const UCI_HEADER = ["the number of documents", "the number of words", "the number of entries"];

/**
 * Reads UCI bag of words: the numbers of documents, words and entries, then `document word count`, from 1.
 */
export function readUci(source: string | Uint8Array, vocabulary?: readonly string[]): Csr {
  const names = cleanVocabulary(vocabulary);
  const [header, rows, words, counts]: number[][] = [[], [], [], []];
  eachLine("UCI", source, (fields, refuse) => {
    if (header.length < UCI_HEADER.length) {
      if (fields.length !== 1) refuse(`must hold ${UCI_HEADER[header.length]} alone`);
      header.push(whole(fields[0], UCI_HEADER[header.length], refuse));
      checkSize(header[0], MAX_CORPUS_DOCUMENTS, "documents");
      checkSize(header[1] ?? 0, MAX_DISTINCT_WORDS, "distinct words");
      return;
    }
    if (fields.length !== 3) refuse(`has ${fields.length} fields, not the three of "document word count"`);
    const id = (field: number, what: string): number => {
      const value = whole(fields[field], `a ${what} id`, refuse);
      if (value >= 1 && value <= header[field]) return value - 1;
      return refuse(`has the ${what} id ${value}, out of range: ids run from 1 to ${header[field]}`);
    };
    rows.push(id(0, "document"));
    words.push(id(1, "word"));
    counts.push(whole(fields[2], "a count", refuse));
  });
  const [documents, width, entries] = header;
  const refuse: Refuse = (problem) => {
    throw new CoppiceError("INVALID_DATA", `The UCI data ${problem}.`);
  };
  if (header.length < UCI_HEADER.length) refuse(`ends before ${UCI_HEADER[header.length]}`);
  if (entries !== rows.length) refuse(`promises ${entries} entries and has ${rows.length}: is it cut short?`);
  if (names && names.length !== width) refuse(`has ${width} words, and the vocabulary has ${names.length}`);

  const indptr = new Uint32Array(documents + 1);
  for (const row of rows) indptr[row + 1]++;
  for (let row = 0; row < documents; row++) indptr[row + 1] += indptr[row];
  const [next, indices, values] = [indptr.slice(), new Uint32Array(entries), new Uint32Array(entries)];
  rows.forEach((row, entry) => {
    indices[next[row]] = words[entry];
    values[next[row]++] = counts[entry];
  });
  return { format: "csr", indptr, indices, values, shape: [documents, width], ...(names && { names }) };
}
