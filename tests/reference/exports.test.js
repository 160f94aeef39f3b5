// Exported JavaScript and SQL against the models, on every row of three tables and on the golden models' rows.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { trainBoostedTrees, trainForest, trainGam } from "coppice";
import { importModel } from "coppice/interop";
import Papa from "papaparse";
import { assertJavaScriptAgrees, assertSqlAgrees, forEachDatabase } from "../support/exports/agree.js";
import { tableOf } from "../support/exports/table.js";
import { labelled } from "../support/foreign.js";
import { needsReference, readTable, readText, referenceData, toRows } from "../support/reference.js";

/** The models are small, since every row goes through each of them in three databases. */
const TABLES = {
  adult: { task: "classification", rounds: 12, bins: 32 },
  diamonds: { task: "regression", rounds: 12, bins: 32 },
  letter: { task: "classification", rounds: 2, bins: 3 },
};

/** A copy of the row in which one cell is missing, or one level is new. */
function spoilt(row, index, model) {
  const { name, type } = model.features[index % model.features.length];
  return { ...row, [name]: type === "category" && index % 3 > 0 ? "never seen" : null };
}

async function trained(name) {
  const { train, test, target } = readTable(name);
  const { task, rounds, bins } = TABLES[name];
  const models = [
    await trainBoostedTrees(train, { target, task, rounds }),
    await trainForest(train, { target, task, trees: 3, minLeafRows: 40 }),
    await trainGam(train, { target, task, rounds: 3, bins }),
  ];
  const rows = [...toRows(train), ...toRows(test)];
  const changed = rows.slice(0, 1000).map((row, index) => spoilt(row, index, models[0]));
  return { models, rows: [...rows, ...changed] };
}

const NOT_TREES = ["xgb-linear", "lgb-linear-tree"];

async function golden(name) {
  const path = (file) => join(referenceData, "models", name, file);
  const file = ["model.json", "model.txt"].map(path).find(existsSync);
  const model = await importModel(readFileSync(file), { iterations: "all" });
  const cellsOf = (csv) =>
    Papa.parse(readText(`models/${name}/${csv}`), { delimiter: ",", skipEmptyLines: true }).data.slice(1);
  const coded = cellsOf("rows.csv").map((row) =>
    labelled(
      model,
      row.map((cell) => (cell === "" ? null : +cell)),
    ),
  );
  const isText = model.features.map(({ categories }) => typeof categories?.[0] === "string");
  const written = model.features.some(({ categories }) => categories) ? cellsOf("rows_labels.csv") : [];
  const typed = written.map((row) => row.map((cell, at) => (cell === "" ? null : isText[at] ? cell : +cell)));
  const rows = [...coded, ...typed].map((row) =>
    Object.fromEntries(model.features.map(({ name }, at) => [name, row[at]])),
  );
  return { models: [model], rows };
}

describe("exported models give the models' predictions", needsReference, () => {
  const goldens = readdirSync(join(referenceData, "models")).filter(
    (name) => name.includes("-") && !NOT_TREES.includes(name),
  );
  const cases = [...Object.keys(TABLES), ...goldens];
  const made = new Map();
  const caseOf = (name) =>
    made.get(name) ?? made.set(name, name in TABLES ? trained(name) : golden(name)).get(name);

  describe("JavaScript", () => {
    for (const name of cases) {
      test(name, async () => {
        const { models, rows } = await caseOf(name);
        for (const model of models) await assertJavaScriptAgrees(model, rows);
      });
    }
  });

  forEachDatabase((database) => {
    for (const name of cases) {
      test(name, async () => {
        const { models, rows } = await caseOf(name);
        const table = tableOf(rows.map((row, position) => ({ position, ...row })));
        await database.load(table);
        for (const model of models) await assertSqlAgrees(database, model, table, rows);
      });
    }
  });
});
