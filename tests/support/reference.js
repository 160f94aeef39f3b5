// The reference data: public tables, corpora and other libraries' results, too large to keep in the repository.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";

/** @typedef {Record<string, Float64Array | (string | null)[]>} Columns */
/**
 * @typedef {{ format: "csr", indptr: Uint32Array, indices: Uint32Array, values: Float64Array,
 *   shape: [number, number] }} Csr
 */
/** @typedef {{ table: Csr, target: Float64Array, group?: Float64Array }} SparseSet */

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = resolve(root, process.env.COPPICE_DATA ?? "../shared/data");
const absent = `no reference data at ${folder}; set COPPICE_DATA`;

/** The folder, or undefined where there is none. */
export const referenceData = existsSync(join(folder, "tabular")) ? folder : undefined;

/** Options for `test` and `describe`. Without the data they skip, except in CI, where they throw. */
export const needsReference = {
  get skip() {
    if (referenceData) return false;
    if (process.env.CI) throw new Error(absent);
    return absent;
  },
};

/** LightGBM's defaults, in our names. */
export const MATCHED = Object.freeze({
  rounds: 100,
  learningRate: 0.1,
  leaves: 31,
  bins: 255,
  minLeafRows: 20,
  l2: 0,
  rowFraction: 1,
  featureFraction: 1,
});

/**
 * A file's text, unzipped if its name ends in `.gz`.
 * @param {string} path such as "text/ap.vocab.txt.gz"
 */
export function readText(path) {
  const bytes = readFileSync(join(folder, path));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

/** @param {string} path */
export const readLines = (path) => readText(path).trimEnd().split("\n");

/** @param {string} path */
export const readJson = (path) => JSON.parse(readText(path));

/** @param {string} path */
export const readJsonLines = (path) => readLines(path).map((line) => JSON.parse(line));

/**
 * Each document's tokens.
 * @param {string} name "ap", "20ng", "sotu" or "sotu-long"
 */
export const readTokens = (name) => readLines(`text/${name}.tokens.txt.gz`).map((line) => line.split(" "));

/**
 * Another library's test metrics, such as `peerResult("adult", "matched", "lightgbm").logloss`.
 * @param {string} data
 * @param {string} setting
 * @param {string} library
 * @returns {Record<string, number>}
 */
export function peerResult(data, setting, library) {
  /** @type {Record<string, any>[]} */
  const results = readJson("tabular/reference.json").results;
  const found = results.find(
    (one) => one.data === data && one.setting === setting && one.library === library,
  );
  if (!found) throw new Error(`No reference result for ${data}, ${setting}, ${library}.`);
  return found;
}

/**
 * Two clean CSV texts as columns. An empty field is missing, and a column that holds text in either is text.
 * @param {string} trainText
 * @param {string} testText
 * @returns {{ train: Columns, test: Columns, target: string }} `target` names the last column
 */
export function parseSplit(trainText, testText) {
  const parts = [trainText, testText].map(
    (text) => /** @type {string[][]} */ (Papa.parse(text, { delimiter: ",", skipEmptyLines: true }).data),
  );
  const names = parts[0][0];
  const bodies = parts.map((rows) => rows.slice(1));
  const isText = names.map((_, at) => bodies.some((rows) => rows.some((row) => Number.isNaN(+row[at]))));
  const [train, test] = bodies.map((rows) =>
    Object.fromEntries(
      names.map((name, at) => [
        name,
        isText[at]
          ? rows.map((row) => row[at] || null)
          : Float64Array.from(rows, (row) => (row[at] === "" ? Number.NaN : +row[at])),
      ]),
    ),
  );
  return { train, test, target: names[names.length - 1] };
}

/**
 * A CSV table as columns, the target among them.
 * @param {string} name such as "adult"
 */
export const readTable = (name) =>
  parseSplit(readText(`tabular/${name}.train.csv.gz`), readText(`tabular/${name}.test.csv.gz`));

/**
 * An svm table as two sparse matrices of one width.
 * @param {string} name "agaricus", "rank" or "reviews"
 * @returns {{ train: SparseSet, test: SparseSet }}
 */
export function readSparse(name) {
  const [train, test] = ["train", "test"].map((part) =>
    parseSvm(readLines(`tabular/${name}.${part}.svm.gz`)),
  );
  train.table.shape[1] = test.table.shape[1] = Math.max(train.table.shape[1], test.table.shape[1]);
  return { train, test };
}

/**
 * @param {string[]} lines
 * @returns {SparseSet}
 */
function parseSvm(lines) {
  const indptr = new Uint32Array(lines.length + 1);
  const target = new Float64Array(lines.length);
  const indices = [];
  const values = [];
  const group = [];
  let width = 0;
  for (const [row, line] of lines.entries()) {
    const [label, ...entries] = line.trim().split(" ");
    target[row] = +label;
    for (const entry of entries) {
      const [key, value] = entry.split(":");
      if (key === "qid") {
        group.push(+value);
        continue;
      }
      indices.push(+key - 1);
      values.push(+value);
      width = Math.max(width, +key);
    }
    indptr[row + 1] = indices.length;
  }
  return {
    table: {
      format: "csr",
      indptr,
      indices: Uint32Array.from(indices),
      values: Float64Array.from(values),
      shape: [lines.length, width],
    },
    target,
    ...(group.length > 0 && { group: Float64Array.from(group) }),
  };
}

/**
 * Columns as row objects.
 * @param {Record<string, ArrayLike<any>>} columns
 */
export function toRows(columns) {
  const entries = Object.entries(columns);
  return Array.from({ length: entries[0][1].length }, (_, row) =>
    Object.fromEntries(entries.map(([name, cells]) => [name, cells[row]])),
  );
}
