// Files of format 2 must keep opening, and answering as they did when they were saved. Never make these again.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadDataset, loadModel, trainBoostedTrees } from "coppice";
import { assertClose } from "../support/assert-close.js";

const read = (name) => readFileSync(new URL(`../fixtures/format-2/${name}`, import.meta.url));

for (const [name, { rows, kind, predictions, margins, intervals }] of Object.entries(
  JSON.parse(read("trees.json")),
)) {
  test(`the saved model "${name}" gives its pinned outputs`, async () => {
    const model = await loadModel(read(`trees-${name}.coppice`), { expect: "trees" });
    assert.deepEqual([model.kind, model.metadata], [kind, { name }]);
    assert.deepEqual(
      rows.map((row) => model.predict(row)),
      predictions,
    );
    assertClose(
      rows.map((row) => model.margins(row)),
      margins,
      1e-12,
    );
    intervals?.forEach((pinned, at) => {
      assertClose(Object.values(model.interval(rows[at])), Object.values(pinned), 1e-12);
    });
  });
}

test("the saved topics keep their names, word forms and mixtures", async () => {
  const { text, names, words, mixture } = JSON.parse(read("topics.json"));
  const model = await loadModel(read("topics.coppice"), { expect: "topics" });
  assert.deepEqual([model.names, model.knownWords(text)], [names, words]);
  assertClose(model.infer(text), mixture, 1e-12);
});

test("the saved dataset, with times and tokens, trains a model that reads parts of words", async () => {
  const dataset = await loadDataset(read("dataset.coppice"));
  assert.equal(dataset.rows, 240);
  const model = await trainBoostedTrees(dataset);
  // Training had "broken" and "awful", which mean "bad", but not these forms.
  const row = { size: 20, colour: "red", day: "2023-06-01", note: "unbroken awfully" };
  assert.equal(model.predict(row), "bad");
});
