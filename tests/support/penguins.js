// Palmer penguins (Gorman, Horst and Hill; CC0), from vega-datasets, with short column names.

import { readFileSync } from "node:fs";

const file = new URL("../../node_modules/vega-datasets/data/penguins.json", import.meta.url);
const records = JSON.parse(readFileSync(file, "utf8"));
const column = (name) => records.map((record) => record[name]);

/** `band` is a category whose integer labels differ from their codes. All but `island` have missing values. */
export const penguins = {
  island: column("Island"),
  sex: column("Sex"),
  band: column("Flipper Length (mm)").map((length) => length && 10 * Math.round(length / 10)),
  beak: column("Beak Length (mm)"),
  depth: column("Beak Depth (mm)"),
};
export const PENGUIN_CATEGORIES = ["island", "sex", "band"];
export const species = column("Species");
export const kilograms = column("Body Mass (g)").map((grams) => (grams ?? 4200) / 1000);
export const penguinRows = records.map((_, row) =>
  Object.fromEntries(Object.entries(penguins).map(([name, cells]) => [name, cells[row]])),
);
