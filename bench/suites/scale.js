// How the size of a table turns into memory and time.

import { prepareDataset, trainBoostedTrees } from "coppice";
import { generateDense, generateSparse, MATCHED, readTable, referenceData } from "../data.js";
import { inNewProcess } from "../isolate.js";
import { bestOf, megabytes, time } from "../measure.js";
import { targetOptions } from "../trees/coppice.js";
import { startNativeTrees } from "../trees/native.js";
import { fromColumns, fromMatrices } from "../trees/problem.js";

const ROUNDS = 10;

/** @param {boolean} smoke */
async function datasetSizes(smoke) {
  const sparse = generateSparse(smoke ? 1000 : 100_000, 2000, 20);
  const problems = new Map([["generated sparse", fromMatrices({ train: sparse, test: sparse })]]);
  for (const name of !referenceData ? [] : smoke ? ["penguins"] : ["flights", "adult"]) {
    problems.set(name, fromColumns(readTable(name)));
  }
  const native = startNativeTrees();
  const rows = [];
  try {
    for (const [name, problem] of problems) {
      /** @param {"auto" | "compact"} storage */
      const size = async (storage) =>
        (await prepareDataset(problem.train, { ...targetOptions(problem), storage })).save().length;
      const [auto, compact] = [await size("auto"), await size("compact")];
      const peer = await (await native.hold(problem)).datasetBytes();
      rows.push([name, megabytes(auto), megabytes(compact), megabytes(peer), compact / peer]);
    }
  } finally {
    await native.close();
  }
  return {
    title: "Size of a saved dataset",
    method: "`Dataset.save()` against LightGBM's binary dataset file, both with 255 bins and the target.",
    columns: ["Data", "auto (MB)", "compact (MB)", "LightGBM (MB)", "compact / LightGBM"],
    rows,
  };
}

/** @param {boolean} smoke */
function fromBatches(smoke) {
  const job = { batches: smoke ? 3 : 100, batchRows: smoke ? 1000 : 100_000, columns: 28, rounds: 5 };
  const result = inNewProcess(new URL("../trees/batches.js", import.meta.url), job);
  return {
    title: "A table that is never held whole",
    method:
      `\`prepareDataset\` on batches of ${job.columns} dense columns, then ${job.rounds} rounds, once. Preparing ` +
      "includes generating every batch twice. The process's peak is its largest resident size over both steps.",
    columns: [
      "Rows",
      "Prepare (s)",
      "Train (s)",
      "Dataset (MB)",
      "Training's peak (MB)",
      "Process's peak (MB)",
    ],
    rows: [
      [
        job.batches * job.batchRows,
        result.prepareSeconds,
        result.trainSeconds,
        ...[result.datasetBytes, result.peakBytes, result.residentBytes].map(megabytes),
      ],
    ],
  };
}

/** @param {boolean} smoke */
async function growth(smoke) {
  const unit = smoke ? 200 : 20_000;
  /** @type {Record<string, (factor: number) => ReturnType<typeof generateDense | typeof generateSparse>>} */
  const shapes = {
    [`Rows, from ${5 * unit} x 28 dense`]: (factor) => generateDense(5 * unit * factor, 28),
    [`Columns, from ${unit} x 50 dense`]: (factor) => generateDense(unit, 50 * factor),
    [`Non-zeros, from 20 a row in ${unit} x 10000`]: (factor) => generateSparse(unit, 10_000, 20 * factor),
    [`Columns, from ${unit} x 5000 with 50 non-zeros a row`]: (factor) =>
      generateSparse(unit, 5000 * factor, 50),
  };
  const rows = [];
  for (const [name, generate] of Object.entries(shapes)) {
    const [fitSmall, fitLarge] = [generate(1), generate(10)].map(({ table, target }) => async () => {
      const options = { target, ...MATCHED, rounds: ROUNDS, threads: 2 };
      const { seconds, value } = await time(() => trainBoostedTrees(table, options));
      return { seconds, bytes: Number(value.report?.peakBytes) };
    });
    const { small, large } = await bestOf({ small: fitSmall, large: fitLarge }, smoke ? 1 : 3);
    rows.push([
      name,
      small.seconds,
      large.seconds / small.seconds,
      megabytes(small.bytes),
      large.bytes / small.bytes,
    ]);
  }
  return {
    title: "Ten times the data",
    method: `${ROUNDS} rounds with binning, on two threads; the best of three. Memory is \`report.peakBytes\`.`,
    columns: ["What grows tenfold", "Seconds before", "Time grows by", "MB before", "Memory grows by"],
    rows,
  };
}

/** @param {{ smoke: boolean }} mode */
export default async function scale({ smoke }) {
  return [await datasetSizes(smoke), fromBatches(smoke), await growth(smoke)];
}
