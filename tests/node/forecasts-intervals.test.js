import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { generate, normal } from "../support/tables.js";

const options = { target: "y", time: "date" };
const LEARNERS = [trainBoostedTrees, trainForest, trainGam];
const dateOf = (day) => new Date(Date.UTC(2022, 0, 1 + day));

function walk(days, seed) {
  let level = 100;
  const step = (random, day) => {
    level += normal(random);
    return { date: dateOf(day), y: level };
  };
  return generate(days, step, seed);
}

function widthOn(model, day) {
  const { low, high } = model.interval({ date: dateOf(day) });
  return high - low;
}

test("intervals cover a random walk beyond the horizon of the folds", async () => {
  let coverage = 0;
  for (let seed = 0; seed < 12; seed++) {
    const rows = walk(400, seed + 1);
    const model = await LEARNERS[seed % 3](rows.slice(0, 300), options);
    coverage += (await evaluate(model, rows.slice(330))).metrics.coverage / 12;
  }
  assert.ok(coverage > 0.75, String(coverage));
});

test("intervals widen with the horizon for every learner and kind of held-out rows, and within maxBytes", async () => {
  const rows = generate(360, (random, day) => ({ date: dateOf(day), y: (day * day) / 500 + normal(random) }));
  for (const [train, more] of [
    ...LEARNERS.map((train) => [train, {}]),
    [trainBoostedTrees, { validation: { fraction: 0.2 } }],
    [trainBoostedTrees, { validation: { table: rows.slice(300) } }],
    [trainBoostedTrees, { maxBytes: 10_000 }],
  ]) {
    const bytes = (await train(rows.slice(0, 300), { ...options, ...more })).save();
    const model = await loadModel(bytes);
    const [near, far, farther] = [300, 400, 1500].map((day) => widthOn(model, day));
    assert.ok(far > 2 * near && farther > 2 * far, `${train.name}: ${[near, far, farther]}`);
    assert.ok(bytes.length <= (more.maxBytes ?? Infinity));
  }
});

test("intervals of a steady series keep the width of its noise", async () => {
  const rows = generate(400, (random, day) => ({ date: dateOf(day), y: 100 + normal(random) }));
  for (const train of LEARNERS) {
    const model = await train(rows, options);
    for (const day of [400, 2000]) assert.ok(Math.abs(widthOn(model, day) - 2 * 1.645) < 0.8, train.name);
  }
});
