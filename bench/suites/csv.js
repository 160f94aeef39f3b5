// Reading CSV: against the bare parser, at ten times the size, and how long the page is blocked.

import { readCsv } from "coppice/csv";
import Papa from "papaparse";
import { openPage } from "../chromium.js";
import { flightsCsv } from "../csv/flights.js";
import { inNewProcess } from "../isolate.js";
import { bestOf, megabytes, time } from "../measure.js";

/** @param {string} text */
async function againstTheParser(text) {
  /** @param {() => unknown} read */
  const timed = (read) => async () => ({ seconds: (await time(read)).seconds });
  const best = await bestOf({
    readCsv: timed(() => readCsv(text)),
    "papaparse, keeping every row as strings": timed(() => Papa.parse(text, { delimiter: "," })),
    "papaparse in 64 KB chunks, keeping nothing": timed(() => {
      const config = { delimiter: ",", chunkSize: 1 << 16, chunk() {}, complete() {} };
      Papa.parse(text, config);
    }),
  });
  return {
    title: "Reading flights as CSV",
    method: `${megabytes(text.length)} MB, in Node, best of three. \`readCsv\` also types and converts every column.`,
    columns: ["Reader", "Time (s)", "readCsv / this"],
    rows: Object.entries(best).map(([name, { seconds }]) => [name, seconds, best.readCsv.seconds / seconds]),
  };
}

/** @param {boolean} smoke */
function tenTimes(smoke) {
  const runs = [1, 10].map((copies) =>
    inNewProcess(new URL("../csv/stream.js", import.meta.url), { smoke, copies }),
  );
  return {
    title: "Ten times the file",
    method:
      "From a stream, once each, in a new process. Memory is how far the process's peak resident size rose.",
    columns: ["Rows", "File (MB)", "Time (s)", "Memory (MB)", "Memory / file", "Time ratio", "Memory ratio"],
    rows: runs.map(({ rows, fileBytes, seconds, grown }) => [
      rows,
      megabytes(fileBytes),
      seconds,
      megabytes(grown),
      grown / fileBytes,
      seconds / runs[0].seconds,
      grown / runs[0].grown,
    ]),
  };
}

/**
 * Runs in the page.
 * @param {Record<string, any>} data
 */
async function longestBlocks({ csv }) {
  const [{ readCsv }, { trainBoostedTrees }] = await Promise.all([import("coppice/csv"), import("coppice")]);
  const file = new Blob([csv.bytes]);
  /** @type {(string | number)[][]} */
  const rows = [];
  /** @type {<T>(name: string, work: () => Promise<T>) => Promise<T>} */
  const watch = async (name, work) => {
    const start = performance.now();
    let [last, longest] = [start, 0];
    const tick = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 4);
    const value = await work();
    tick();
    clearInterval(timer);
    rows.push([name, (last - start) / 1000, longest]);
    return value;
  };
  const frame = await watch("readCsv", () => readCsv(file));
  const target = frame.types[frame.types.length - 1].name;
  await watch("trainBoostedTrees, 100 rounds", () => trainBoostedTrees(frame, { target, rounds: 100 }));
  return rows;
}

/** @param {string} text */
async function inThePage(text) {
  const page = await openPage();
  try {
    await page.put("csv", { bytes: new TextEncoder().encode(text) });
    return {
      title: "How long the page is blocked",
      method: `The longest gap between the ticks of a 4 ms timer, in Chromium ${page.version}, on the same file.`,
      columns: ["Call", "Time (s)", "Longest block (ms)"],
      rows: await page.run(longestBlocks),
    };
  } finally {
    await page.close();
  }
}

/** @param {{ smoke: boolean }} options */
export default async function csv({ smoke }) {
  const { header, body } = flightsCsv(smoke);
  return [await againstTheParser(header + body), tenTimes(smoke), await inThePage(header + body)];
}
