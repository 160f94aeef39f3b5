// Models with unusual labels, intercepts and objectives, against their libraries' own outputs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { importModel } from "coppice/interop";
import { loadModel } from "coppice/predict";
import { assertClose } from "../support/assert-close.js";
import { denseOf, libraryPredictions, libraryShap } from "../support/foreign.js";
import { needsReference, readText, referenceData } from "../support/reference.js";

/** Python's JSON, with long integers as their digits. A margin of minus infinity is ours of -1000. */
function readExpected(name) {
  const text = readText(`awkward-models/${name}.expected.json`);
  return JSON.parse(text.replace(/(?<=: )\d{17,}/g, '"$&"').replaceAll("-Infinity", "-1000"));
}

const withBigInts = (row) => (/^\d{17,}$/.test(row.c) ? { ...row, c: BigInt(row.c) } : row);

function checkOutputs(model, { rows, codes, pred, margin, shap }) {
  const matrix = denseOf(codes.map(Object.values));
  for (const table of [rows, rows.map(withBigInts), matrix]) {
    assertClose(model.predictBatch(table, { output: "margin" }), margin, 1e-5, "margin");
    assertClose(libraryPredictions(model, table), pred, 1e-5, "prediction");
  }
  const one = (row) => (model.classes ? model.probability(row, 1) : model.predict(row));
  assertClose(rows.map(one), pred, 1e-5, "row's prediction");
  assertClose(libraryShap(model, rows[0])[0], shap, 1e-4, "SHAP value");
}

describe("awkward models match their libraries", needsReference, () => {
  const folder = join(referenceData, "awkward-models");
  for (const file of readdirSync(folder).filter((name) => /(?<!expected)\.(json|ubj|txt)$/.test(name))) {
    test(file, async () => {
      const bytes = readFileSync(join(folder, file));
      if (file.includes("swapped")) return assert.rejects(importModel(bytes), { code: "UNSUPPORTED_MODEL" });
      const expected = readExpected(file.replace(/\.\w+$/, ""));
      const model = await importModel(bytes);
      checkOutputs(model, expected);
      checkOutputs(await loadModel(model.save()), expected);
    });
  }
});
