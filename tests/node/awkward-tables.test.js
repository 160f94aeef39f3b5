import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { randomStream } from "../support/random.js";

const random = randomStream(3);
const rows = Array.from({ length: 120 }, () => {
  const x = random();
  return { x, noise: random(), y: 10 * x + random() };
});

test("one weight of a million does not stop the other rows from being learned", async () => {
  for (const train of [trainBoostedTrees, trainGam]) {
    for (const seed of [0, 1, 2]) {
      const model = await train(rows, {
        target: "y",
        weight: rows.map((_, i) => (i === seed ? 1e6 : 1)),
        seed,
      });
      const { r2 } = (await evaluate(model, rows)).metrics;
      assert.ok(r2 > 0.9, `${train.name}, seed ${seed}: ${r2}`);
    }
  }
});

test("classes that can be told apart perfectly stop well before the most rounds", async () => {
  const table = { x: rows.map((_, i) => (i % 2) + random() / 2) };
  const model = await trainBoostedTrees(table, { target: rows.map((_, i) => i % 2) });
  assert.ok(model.report.history.length < 1000, `${model.report.history.length} rounds`);
  assert.ok(model.probability({ x: 1.2 }) > 0.97);
});

test("one wild target does not spoil a robust loss", async () => {
  const target = rows.map(({ y }, i) => (i === 7 ? 1e9 : y));
  for (const options of [{ loss: "huber", rounds: 60 }, { loss: "huber" }, { loss: "absolute" }]) {
    const model = await trainBoostedTrees(rows, { target, exclude: ["y"], ...options });
    const { r2 } = (await evaluate(model, rows, { target: "y" })).metrics;
    assert.ok(r2 > 0.95, `${JSON.stringify(options)}: ${r2}`);
  }
});

test("levels with few rows each are learned", async () => {
  const table = Array.from({ length: 1200 }, (_, i) => ({ shop: `s${i % 200}`, y: (i % 200) % 7 }));
  for (const [train, options] of [
    [trainBoostedTrees, {}],
    [trainBoostedTrees, { rounds: 50, minLeafRows: 1 }],
    [trainForest, {}],
  ]) {
    const { r2 } = (await evaluate(await train(table, { target: "y", ...options }), table)).metrics;
    assert.ok(r2 > 0.8, `${train.name} ${JSON.stringify(options)}: ${r2}`);
  }
});
