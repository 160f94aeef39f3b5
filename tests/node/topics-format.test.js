import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadModel } from "coppice/predict";

test("a topic model saved in format 1 opens, and reads as it did, and infers the posterior mean", async () => {
  const model = await loadModel(
    readFileSync(new URL("../fixtures/format-1/topics.coppice", import.meta.url)),
  );
  const text = "A late CAFÉ in New York: 我喝咖啡";
  assert.deepEqual(model.knownWords(text), ["late", "café", "new york", "咖啡"]);
  // The release that wrote the file gives this mean of a million sweeps.
  assert.ok(Math.abs(model.infer(text)[0] - 0.2596) < 0.001);
  assert.deepEqual(model.names, ["train, driver, late", "cake, new york, café"]);
  assert.deepEqual(model.topWords(0)[0], { word: "train", probability: 0.2298279158699809, count: 6 });
  assert.deepEqual(model.topicTotals(), [26, 28]);
  assert.deepEqual(model.metadata, { names: ["one", "two"] });
});
