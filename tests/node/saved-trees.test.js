// Files that earlier releases saved must keep opening. Never make these again: add a folder for a new version.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import { loadModel } from "coppice/predict";
import { assertClose } from "../support/assert-close.js";

const read = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));

for (const [name, { rows, effects, ...pinned }] of Object.entries(JSON.parse(read("trees.json")))) {
  test(`a format 1 file of ${name} trees gives its pinned outputs`, async () => {
    const model = await loadModel(read(`trees-${name}.coppice`), { expect: "trees" });
    const outputs = {
      kind: model.kind,
      predictions: rows.map((row) => model.predict(row)),
      margins: rows.map((row) => model.margins(row)),
      strongest: model.importance()[0],
    };
    assert.deepEqual([outputs, model.metadata], [pinned, { name }]);
    assertClose(
      model.explain(rows[0]).contributions.map(({ effect }) => effect),
      effects,
      1e-12,
    );
  });
}

const readKept = (name) => readFileSync(new URL(`../fixtures/format-1-cells/${name}`, import.meta.url));

test("a format 1 model reads rows and frames as its release did, also once saved again", async () => {
  const { rows, files, predictions } = JSON.parse(readKept("answers.json"));
  const loaded = await loadModel(readKept("model.coppice"));
  for (const model of [loaded, await loadModel(loaded.save())]) {
    const frames = await Promise.all(files.map((file) => readCsv(file)));
    assert.deepEqual(
      [rows, ...frames].map((table) => [...model.predictBatch(table)]),
      predictions,
    );
    assert.deepEqual(
      [rows, ...frames].map((table) => Array.from(table, (row) => model.predict(row))),
      predictions,
    );
  }
});
