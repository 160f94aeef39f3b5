// node train.js [FILE]: trains on the Palmer penguins (Gorman, Horst and Hill; CC0) and saves the model.
import { readFile, writeFile } from "node:fs/promises";
import { trainBoostedTrees } from "coppice";

const data = new URL("../data/penguins.json", import.meta.resolve("vega-datasets"));
const model = await trainBoostedTrees(JSON.parse(await readFile(data, "utf8")), {
  target: "Species",
  rounds: 60,
});
await writeFile(process.argv[2] ?? "model.coppice", model.save());
