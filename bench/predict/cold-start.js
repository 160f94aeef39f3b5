// In a new process: import a library, load a model that is already in memory, and predict one row.

import { readFileSync } from "node:fs";
import { time } from "../measure.js";
import { openOnnx } from "./peers.js";

const { way, file, row, codes } = JSON.parse(process.argv[2]);
const bytes = readFileSync(file);

/** @type {Record<string, () => Promise<number>>} */
const WAYS = {
  async loadModel() {
    const { loadModel } = await import("coppice/predict");
    return (await loadModel(bytes, { expect: "trees" })).probability(row);
  },
  async importModel() {
    const { importModel } = await import("coppice/interop");
    return (await importModel(bytes)).probability(row);
  },
  onnx: async () =>
    (await (await openOnnx(bytes))(codes.map((/** @type {any} */ code) => code ?? Number.NaN)))[1],
};

console.log(JSON.stringify(await time(WAYS[way])));
