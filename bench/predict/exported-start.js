// In a new process: import an exported module, or load a saved model from its file, and predict one row.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { time } from "../measure.js";

const { file, row } = JSON.parse(process.argv[2]);

async function open() {
  if (file.endsWith(".mjs")) return import(pathToFileURL(file).href);
  const { loadModel } = await import("coppice/predict");
  return loadModel(readFileSync(file));
}

console.log(JSON.stringify(await time(async () => (await open()).probabilities(row)[1])));
