// The reference texts that have a label each, to judge topics and classifiers by.

import Papa from "papaparse";
import { readText } from "./reference.js";

export const LABELLED_TEXTS = ["banking", "titles", "german-news", "tweets"];

/**
 * The first `most` texts. `topics` is the number of their labels.
 * @param {string} name one of `LABELLED_TEXTS`
 */
export function readLabelled(name, most = 5000) {
  const { data } = Papa.parse(readText(`everyday/${name}.csv.gz`), { delimiter: ",", skipEmptyLines: true });
  const rows = /** @type {string[][]} */ (data).slice(1, most + 1);
  const labels = rows.map((row) => row[1]);
  return { texts: rows.map((row) => row[0]), labels, topics: new Set(labels).size };
}
