import assert from "node:assert/strict";
import { test } from "node:test";
import { loadDataset, trainBoostedTrees } from "coppice";
import { assertClose, typesOf } from "../support/tables.js";

test("a dataset saved in format 1 opens and trains", async () => {
  const dataset = await loadDataset(new URL("../fixtures/format-1/dataset.coppice", import.meta.url));
  assert.equal(dataset.rows, 240);
  const exact = {
    rounds: 10,
    learningRate: 1,
    leaves: 64,
    minLeafRows: 1,
    l2: 0,
    rowFraction: 1,
    featureFraction: 1,
  };
  const model = await trainBoostedTrees(dataset, exact);
  assert.deepEqual(typesOf(model), { size: "number", colour: "category", day: "date", note: "text" });
  // The target is 8 for a size from 20 up or 16 for none, 4 for blue, 2 from 3 January on, and 1 for "late".
  const cases = [
    [{ size: 3, colour: "red", day: "2024-01-01", note: "order came early this time" }, 0],
    [{ size: 30, colour: "blue", day: "2024-01-02", note: "order came late this time" }, 13],
    [{ size: null, colour: "green", day: "2024-01-04", note: "order came early this time" }, 18],
  ];
  for (const [row, y] of cases) assertClose(model.predict(row), y, 0.01);
});
