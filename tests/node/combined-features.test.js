// Text, times, entities, ids, intervals and size limits, used together.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadModel, predictTable, trainBoostedTrees, trainForest } from "coppice";
import { assertClose, generate, normal, typesOf, warningsOf } from "../support/tables.js";

const settings = { target: "y", seed: 1, threads: 2 };
const boost = (rows, options) => trainBoostedTrees(rows, { ...settings, ...options });
const dateOf = (day) => new Date(Date.UTC(2022, 0, 1 + day));
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Five of 40 words, and the sum of their effects. */
function review(random) {
  const words = Array.from({ length: 5 }, () => Math.floor(40 * random()));
  const spell = (word) => `w${String.fromCharCode(97 + (word % 20), 97 + Math.floor(word / 2))}rd`;
  return { text: words.map(spell).join(" "), effect: sum(words.map((word) => Math.sin(2.3 * word))) };
}

/** Four rows for each customer, whose `credit` and whatever `more` gives explain part of the target. */
const customers = (count, more = () => ({}), seed = 1) =>
  generate(
    count,
    (random, index) => {
      const [credit, { effect = 0, ...rest }] = [
        Math.round(50_000 + 9000 * normal(random)),
        more(random, index),
      ];
      const own = { customer_id: `C${seed}-${index}`, credit, ...rest };
      const y = credit / 18_000 + effect + normal(random);
      return [1, 2, 3, 4].map(() => ({ ...own, spend: random(), y }));
    },
    seed,
  ).flat();

/** One row a day for each shop, and each shop grows at a rate of its own. */
const sales = (days, shops) =>
  generate(days * shops, (random, row) => {
    const [day, shop] = [Math.floor(row / shops), row % shops];
    return { date: dateOf(day), shop: `s${shop}`, y: 50 + 0.3 * day * (shop % 4) + normal(random) };
  });

test("words, a trend and intervals agree in every way of asking", async () => {
  const all = generate(260, (random, day) => {
    const { text, effect } = review(random);
    return { date: dateOf(day), text, y: 20 + 0.2 * day + 3 * effect + normal(random) };
  });
  const later = all.slice(230);
  const model = await loadModel(
    (await boost(all.slice(0, 230), { time: "date", types: { text: "text" } })).save(),
  );
  assert.ok((await evaluate(model, later)).metrics.rmse < 2.5);
  const effects = await predictTable(model, later, { output: "contributions" });
  const bounds = await predictTable(model, later, { output: "interval" });
  later.forEach((row, at) => {
    const { baseline, contributions } = model.explain(row, { scale: "output" });
    assertClose(baseline + sum(contributions.map(({ effect }) => effect)), model.predict(row));
    assertClose(contributions[1].effect, effects[2 * at + 1]);
    assertClose(model.interval(row).high, bounds[2 * at + 1]);
  });
});

test("known entities are recalled beside text, and their other names are no leak", async () => {
  const rows = customers(120, (random, index) => ({ ...review(random), email: `c${index}@example.com` }));
  const model = await boost(rows, { types: { text: "text", email: "category" } });
  assert.ok((await evaluate(model, rows)).metrics.rmse < 0.05);
  assert.deepEqual(warningsOf(model, "TARGET_LEAK"), []);
});

test("an amount stays a number where it repeats with its customer, or with a copy of its row", async () => {
  for (const [count, copies, amount] of [
    [300, 8, (random) => Math.round(50_000 + 9000 * normal(random))],
    [1000, 2, (random) => 300 + Math.floor(600 * random())],
  ]) {
    const once = generate(count, (random) => ({ credit: amount(random), y: normal(random) }));
    const rows = Array.from({ length: copies }, () => once).flat();
    assert.deepEqual(typesOf(await boost(rows, { rounds: 1 })), { credit: "number" });
  }
});

test("a trend for each series does not break monotone", async () => {
  const rows = generate(300, (random, row) => {
    const [day, offer] = [Math.floor(row / 2), row % 2];
    return { date: dateOf(day), offer, y: 100 + offer * (30 - 0.4 * day) + normal(random) };
  });
  const model = await boost(rows, { time: "date", monotone: { offer: 1 } });
  const [without, withOffer] = [0, 1].map((offer) => model.predict({ date: dateOf(160), offer }));
  assert.ok(withOffer >= without, `${withOffer} is below ${without}`);
});

test("a forest's intervals allow for a level that wanders after the last day", async () => {
  const coverages = [];
  for (const seed of [1, 2, 3, 4]) {
    let level = 100;
    const wander = (random) => {
      level += normal(random);
      return level;
    };
    const rows = generate(440, (random, day) => ({ date: dateOf(day), y: wander(random) }), seed);
    const model = await trainForest(rows.slice(0, 400), { ...settings, time: "date", trees: 20 });
    coverages.push((await evaluate(model, rows.slice(400))).metrics.coverage);
  }
  // Out-of-bag errors would cover half of these days.
  assert.ok(sum(coverages) / coverages.length > 0.65, String(coverages));
});

test("maxBytes is met beside a trend, entities and ids, down to the least size that its error names", async () => {
  for (const [rows, options, roomy] of [
    [sales(20, 30), { time: "date" }, 1800],
    [customers(200), {}, 4000],
    [customers(300), {}, 3000],
  ]) {
    const error = await boost(rows, { ...options, maxBytes: 300 }).catch((thrown) => thrown);
    const least = Number(error.message.match(/possible is (\d+) bytes/)[1]);
    for (const maxBytes of [least, roomy])
      assert.ok((await boost(rows, { ...options, maxBytes })).save().length <= maxBytes);
  }
});
