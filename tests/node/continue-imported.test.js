import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { evaluate, trainBoostedTrees } from "coppice";
import { importModel } from "coppice/interop";
import { assertClose } from "../support/assert-close.js";
import { denseOf } from "../support/foreign.js";
import { kilograms, penguinRows, species } from "../support/penguins.js";
import { lightGbmStump, xgboostStump } from "../support/stumps.js";

const read = (name) => readFileSync(new URL(`../fixtures/interop/${name}`, import.meta.url), "utf8");
const TARGETS = {
  "xgboost.json": kilograms.map((mass) => +(mass > 4)),
  "lightgbm.txt": species.map((name) => ["Adelie", "Chinstrap", "Gentoo"].indexOf(name)),
};
const margins = (model, table) => model.predictBatch(table, { output: "margin" });
const codesOf = ({ features }) =>
  penguinRows.map((row) =>
    features.map(({ name, categories }) =>
      categories && row[name] !== null ? categories.indexOf(row[name]) : row[name],
    ),
  );

for (const [file, target] of Object.entries(TARGETS)) {
  test(`training goes on from ${file}, the same from labels and from codes`, async () => {
    const imported = await importModel(read(file));
    const options = { target, continueFrom: imported, rounds: 10, threads: 1 };
    const barely = await trainBoostedTrees(penguinRows, { ...options, learningRate: 1e-9 });
    assertClose(margins(barely, penguinRows), margins(imported, penguinRows), 1e-6);

    const model = await trainBoostedTrees(penguinRows, options);
    const loss = async (one) => (await evaluate(one, penguinRows, { target })).metrics.logloss;
    assert.ok((await loss(model)) < 0.8 * (await loss(imported)));
    const matrix = { ...denseOf(codesOf(imported)), names: imported.features.map(({ name }) => name) };
    assert.deepEqual(margins(await trainBoostedTrees(matrix, options), matrix), margins(model, penguinRows));
  });
}

test("a model without labels goes on from codes, and refuses labels", async () => {
  const labelled = await importModel(read("lightgbm.txt"));
  const continueFrom = await importModel(read("lightgbm.txt").replace(/(pandas_categorical:).*/, "$1null"));
  const options = {
    target: TARGETS["lightgbm.txt"],
    continueFrom,
    rounds: 1,
    learningRate: 1e-9,
    threads: 1,
  };
  const matrix = { ...denseOf(codesOf(labelled)), names: labelled.features.map(({ name }) => name) };
  assertClose(
    margins(await trainBoostedTrees(matrix, options), matrix),
    margins(labelled, penguinRows),
    1e-6,
  );
  await assert.rejects(trainBoostedTrees(penguinRows, options), /takes "island" as codes/);
});

test("LightGBM's unnamed columns are a matrix's, and the new trees fit what the old ones left", async () => {
  const continueFrom = await importModel(lightGbmStump().replace("names=x", "names=Column_0"));
  const rows = Array.from({ length: 200 }, (_, row) => [row / 200]);
  const target = rows.map(([x]) => (x <= 0.5 ? 11 : 12));
  const model = await trainBoostedTrees(rows, {
    target,
    continueFrom,
    rounds: 60,
    learningRate: 0.5,
    threads: 1,
  });
  assertClose(model.predictBatch(rows), target, 1e-3);
});

test("a loss that we lack, and sparse rows for XGBoost's trees, are refused", async () => {
  const gamma = await importModel(xgboostStump({ objective: "reg:gamma", base: "1" }));
  await assert.rejects(trainBoostedTrees([[0], [1]], { target: [1, 2], continueFrom: gamma }), /objective/);
  const sparse = { format: "csr", indptr: [0, 0, 1], indices: [0], values: [1], shape: [2, 1] };
  const continueFrom = await importModel(xgboostStump());
  await assert.rejects(trainBoostedTrees(sparse, { target: [1, 2], continueFrom }), /absent entry/);
});
