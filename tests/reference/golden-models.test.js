// Models saved by XGBoost and LightGBM, against those libraries' own outputs.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { importModel } from "coppice/interop";
import { loadModel } from "coppice/predict";
import Papa from "papaparse";
import { assertClose } from "../support/assert-close.js";
import { denseOf, labelled, libraryPredictions, libraryShap } from "../support/foreign.js";
import { needsReference, readJson, readText, referenceData } from "../support/reference.js";

const NOT_TREES = ["xgb-linear", "lgb-linear-tree"];

const readCells = (path) =>
  Papa.parse(readText(path), { delimiter: ",", skipEmptyLines: true }).data.slice(1);

function checkOutputs(model, name) {
  const expected = readJson(`models/${name}/expected.json`);
  const rows = readCells(`models/${name}/rows.csv`).map((row) =>
    row.map((cell) => (cell === "" ? null : +cell)),
  );
  const predictions = (table) =>
    expected.params.objective === "multi:softmax"
      ? model.predictBatch(table)
      : libraryPredictions(model, table);
  assertClose(model.predictBatch(denseOf(rows), { output: "margin" }), expected.margin, 1e-5, "margin");
  assertClose(predictions(denseOf(rows)), expected.prediction, 1e-5, "prediction");

  // A single row takes labels, and a code that is unseen or invalid has none.
  const hasLabels = model.features.some(({ categories }) => categories);
  rows.forEach((row, index) => {
    if (hasLabels && /_category$/.test(expected.row_kind[index])) return;
    assertClose(model.margins(labelled(model, row)), expected.margin[index], 1e-5, `row ${index}'s margin`);
    const shap = expected.shap[index];
    if (shap) assertClose(libraryShap(model, labelled(model, row)), shap, 1e-4, `row ${index}'s SHAP value`);
  });
  if (expected.labels && !name.startsWith("xgb1.7")) {
    const table = readCells(`models/${name}/rows_labels.csv`);
    assertClose(predictions(table), expected.labels.prediction, 1e-5, "labelled prediction");
  }
  return { expected, table: denseOf(rows) };
}

describe("imported models match their libraries", needsReference, () => {
  const folder = join(referenceData, "models");
  for (const name of readdirSync(folder)) {
    for (const file of ["model.json", "model.ubj", "model.txt"]) {
      if (!existsSync(join(folder, name, file))) continue;
      test(`${name}/${file}`, async () => {
        const bytes = readFileSync(join(folder, name, file));
        if (NOT_TREES.includes(name))
          return assert.rejects(importModel(bytes), { code: "UNSUPPORTED_MODEL" });
        const model = await importModel(bytes, { iterations: "all" });
        checkOutputs(model, name);
        const { expected, table } = checkOutputs(await loadModel(model.save()), name);
        const best = (await importModel(bytes)).predictBatch(table, { output: "margin" });
        assertClose(best, expected.best_margin ?? expected.margin, 1e-5, "best margin");
      });
    }
  }
});
