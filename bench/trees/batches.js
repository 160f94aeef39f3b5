// Trains on generated batches in a process of its own, so that the process's peak memory can be read.

import { prepareDataset, trainBoostedTrees } from "coppice";
import { generateDense, MATCHED } from "../data.js";
import { time } from "../measure.js";

const { batches, batchRows, columns, rounds } = JSON.parse(process.argv[2]);

async function* read() {
  for (let batch = 0; batch < batches; batch++) {
    const { table, target } = generateDense(batchRows, columns, batch);
    /** @param {number} at */
    const column = (at) => {
      const cells = new Float32Array(batchRows);
      for (let row = 0; row < batchRows; row++) cells[row] = table.values[row * columns + at];
      return cells;
    };
    yield {
      ...Object.fromEntries(Array.from({ length: columns }, (_, at) => [`f${at}`, column(at)])),
      target,
    };
  }
}

const { bins, ...growth } = MATCHED;
const prepared = await time(() => prepareDataset(read, { target: "target", bins }));
const trained = await time(() => trainBoostedTrees(prepared.value, { ...growth, rounds }));
console.log(
  JSON.stringify({
    prepareSeconds: prepared.seconds,
    trainSeconds: trained.seconds,
    datasetBytes: prepared.value.bytes,
    peakBytes: trained.value.report?.peakBytes,
    residentBytes: process.resourceUsage().maxRSS * 1024,
  }),
);
