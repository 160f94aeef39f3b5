import assert from "node:assert/strict";
import { test } from "node:test";
import { trainTopics } from "coppice";
import { importModel } from "coppice/interop";
import { loadModel } from "coppice/predict";
import { xgboostStump } from "../support/stumps.js";
import { refused } from "../support/tables.js";

const saved = async (options) => (await importModel(xgboostStump(options))).save();

test("loadModel opens a model of the stated task, and refuses the others", async () => {
  const files = {
    regression: await saved(),
    classification: await saved({ objective: "binary:logistic", base: "0.5" }),
    ranking: await saved({ objective: "rank:ndcg" }),
  };
  for (const [actual, bytes] of Object.entries(files)) {
    for (const task of Object.keys(files)) {
      const loading = loadModel(bytes, { task });
      if (task === actual) assert.equal((await loading).task, task);
      else await refused(loading, "INVALID_MODEL", new RegExp(`task is ${actual}, where ${task} was`));
    }
  }
});

test("a stated task promises one number for a row", async () => {
  const bytes = await saved({ targets: 2 });
  await refused(loadModel(bytes, { task: "regression" }), "INVALID_MODEL", /predicts 2 numbers/);
  assert.equal((await loadModel(bytes, { expect: "trees" })).predict([0]).length, 2);
});

test("a topic model has no task", async () => {
  const bytes = (
    await trainTopics(
      [
        ["a", "b"],
        ["b", "c"],
      ],
      { topics: 2, iterations: 1 },
    )
  ).save();
  const task = "regression";
  await refused(loadModel(bytes, { task }), "INVALID_MODEL", /holds topics, where trees were expected/);
  await refused(loadModel(bytes, { task, expect: "topics" }), "INVALID_OPTION", /no "task"/, {
    option: "task",
  });
});
