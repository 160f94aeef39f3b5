import Papa from "papaparse";
import { readText, readVega, referenceData } from "../data.js";

/**
 * The reference flights as CSV, or else those of `vega-datasets`. The last column is the target.
 * @param {boolean} smoke
 */
export function flightsCsv(smoke) {
  const text = referenceData
    ? readText("tabular/flights.train.csv.gz")
    : `${Papa.unparse(JSON.parse(readVega("flights-200k.json")), { newline: "\n" })}\n`;
  const body = text.indexOf("\n") + 1;
  const end = smoke ? text.indexOf("\n", 100_000) + 1 : text.length;
  return { header: text.slice(0, body), body: text.slice(body, end) };
}
