import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, predictTable, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { loadModel } from "coppice/predict";
import { putTogether, takeApart } from "../fuzz/container.js";
import {
  assertClose,
  assertSameBytes,
  generate,
  normal,
  QUICK,
  refused,
  shop,
  withTarget,
} from "../support/tables.js";

const options = { target: "y", seed: 1 };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const table = (count, seed, target) =>
  generate(
    count,
    (random) => {
      const [a, b] = [random(), random()];
      return { a, b, y: target(a, b, random) };
    },
    seed,
  );

/** `a` sets the mean, and `b` the noise. */
const uneven = (a, b, random) => 5 * a + (0.2 + b) * normal(random);
const [rows, fresh] = [table(2000, 1, uneven), table(4000, 2, uneven)];
const model = await trainBoostedTrees(rows, options);

function poisson(rate, random) {
  let count = 0;
  for (let product = random(); product > Math.exp(-rate); product *= random()) count++;
  return count;
}

const bounded = (by, some, level) => some.map((row) => ({ ...row, ...by.interval(row, { level }) }));
const coverage = (some) => mean(some.map(({ y, low, high }) => Number(low <= y && y <= high)));
const width = (some) => mean(some.map(({ low, high }) => high - low));

test("every learner's intervals cover their level, and follow the noise", async () => {
  const others = [
    await trainForest(rows, { ...options, trees: 40 }),
    await trainGam(rows, options),
    await trainBoostedTrees(rows, { ...options, rounds: 60, leaves: 4, validation: { fraction: 0.5 } }),
    await trainBoostedTrees(rows, {
      ...options,
      rounds: 60,
      leaves: 4,
      validation: { table: table(1500, 3, uneven) },
    }),
  ];
  for (const [index, one] of [model, ...others].entries()) {
    for (const [level, tolerance] of [
      [0.5, 0.05],
      [0.9, 0.03],
      [0.99, 0.012],
    ])
      assertClose(coverage(bounded(one, fresh, level)), level, tolerance, `model ${index} at ${level}`);
    const all = bounded(one, fresh);
    const [calm, noisy] = [all.filter(({ b }) => b < 0.2), all.filter(({ b }) => b > 0.8)];
    // The true widths are 0.99 and 3.6. One fixed width would cover 72% of the noisy rows.
    assert.ok(width(noisy) > 2 * width(calm), `model ${index}: ${width(calm)} and ${width(noisy)}`);
    assert.ok(coverage(noisy) > 0.82, `model ${index}: ${coverage(noisy)}`);
  }
});

test("intervals hold the prediction, and grow with the level however high it is", () => {
  for (const row of fresh.slice(0, 200)) {
    let inner = { low: model.predict(row), high: model.predict(row) };
    for (const level of [1e-9, 0.3, 0.8, 0.9, 0.999, 1 - 1e-12]) {
      const outer = model.interval(row, { level });
      assert.ok(
        outer.low <= inner.low && inner.high <= outer.high && Number.isFinite(outer.high - outer.low),
      );
      inner = outer;
    }
  }
});

test("one row, a batch, predictTable, evaluate and a loaded model agree", async () => {
  const [some, loaded] = [fresh.slice(0, 300), await loadModel(model.save())];
  for (const level of [undefined, 0.6]) {
    const expected = Float64Array.from(bounded(model, some, level).flatMap(({ low, high }) => [low, high]));
    assert.deepEqual(loaded.predictBatch(some, { output: "interval", level }), expected);
    assert.deepEqual(await predictTable(model, some, { output: "interval", level }), expected);
  }
  assertSameBytes(loaded, model);
  assertSameBytes(await trainBoostedTrees(rows, { ...options, threads: 3 }), model);
  const { metrics, baseline } = await evaluate(loaded, some, { weight: some.map((_, i) => 1 + (i % 2)) });
  const repeated = bounded(model, [...some, ...some.filter((_, i) => i % 2)]);
  assertClose(metrics.coverage, coverage(repeated));
  assertClose(metrics.width, width(repeated));
  assertClose(baseline.coverage, 0.9, 0.01);
  assert.ok(baseline.width > metrics.width);
});

test("counts get whole bounds, and amounts that are often 0 or skewed get sound ones", async () => {
  const targets = {
    counts: (a, _, random) => poisson(Math.exp(5 * a - 2.5), random),
    claims: (a, _, random) => (random() < 0.1 + 0.4 * a ? -200 * Math.log(1 - random()) : 0),
    prices: (a, _, random) => Math.exp(10 + 3 * a + 0.5 * normal(random)),
  };
  for (const [name, loss] of [
    ["counts", "poisson"],
    ["counts"],
    ["claims", "tweedie"],
    ["claims"],
    ["prices"],
  ]) {
    const trained = await trainBoostedTrees(table(2500, 1, targets[name]), { ...options, loss });
    const all = bounded(trained, table(3000, 2, targets[name]));
    assert.ok(all.every(({ low, high }) => low >= 0 && low <= high));
    assertClose(coverage(all), 0.9, 0.03, `${name} ${loss}`);
    for (const third of [0, 1, 2]) {
      const covered = coverage(all.filter(({ a }) => Math.floor(3 * a) === third));
      assert.ok(covered > 0.85, `${name} ${loss}, third ${third}: ${covered}`);
    }
    if (name === "claims") assert.ok(all.every(({ low }) => low === 0));
    if (name === "counts") {
      const isSound = (row, bound) => Number.isInteger(bound) || bound === trained.predict(row);
      assert.ok(all.every((row) => isSound(row, row.low) && isSound(row, row.high)));
    }
  }
});

test("tiny, constant, huge and spoilt targets still give finite intervals", async () => {
  const cases = [
    rows.slice(0, 10),
    withTarget(rows.slice(0, 300), () => 7),
    withTarget(rows.slice(0, 300), (y) => y * 1e50),
    withTarget(rows.slice(0, 300), (y, i) => (i === 5 ? 1e12 : y)),
    rows.slice(0, 300).map(({ y }) => ({ a: 1, b: 1, y })),
  ];
  for (const [index, some] of cases.entries()) {
    const all = bounded(await trainBoostedTrees(some, { ...options, task: "regression" }), some);
    assert.ok(Number.isFinite(width(all)) && coverage(all) > 0.8, `case ${index}: ${coverage(all)}`);
  }
});

test("intervals take little room, and stay within maxBytes", async () => {
  const { sections } = takeApart(model.save());
  assert.ok(sections.find(({ tag }) => tag === "intv").body.length <= 2000);
  assertSameBytes(await trainBoostedTrees(rows, { ...options, maxBytes: model.save().length }), model);
  for (const maxBytes of [1200, 4000, model.save().length - 1]) {
    const small = await trainBoostedTrees(rows, { ...options, maxBytes });
    assert.ok(small.save().length <= maxBytes);
    assertClose(coverage(bounded(small, fresh)), 0.9, 0.03, `${maxBytes} bytes`);
  }
});

test("continuing keeps the intervals, and widens them if the new rows are noisier", async () => {
  const more = (some, extra) => trainBoostedTrees(some, { ...options, continueFrom: model, ...extra });
  for (const continued of [await more(rows), await more(rows, { rounds: 2 })])
    assertClose(coverage(bounded(continued, fresh)), 0.9, 0.03);
  const noisier = (a, _, random) => 5 * a + 3 * normal(random);
  assertClose(coverage(bounded(await more(table(1500, 3, noisier)), table(3000, 4, noisier))), 0.9, 0.03);
});

test("a model without intervals says how to get them, and a bad level is refused", async () => {
  const plain = await trainBoostedTrees(rows, { ...options, ...QUICK });
  const advice = /no intervals.*"rounds".*"validation"/;
  assert.throws(() => plain.interval(rows[0]), advice);
  assert.throws(() => plain.predictBatch(rows, { output: "interval" }), advice);
  await refused(predictTable(plain, rows, { output: "interval" }), "INVALID_OPTION", advice);
  assert.equal((await evaluate(plain, rows)).metrics.coverage, undefined);
  const classifier = await trainForest(
    withTarget(shop(50), (y) => y > 3),
    { ...options, trees: 5 },
  );
  assert.throws(() => classifier.interval(shop(1)[0]), /for regression/);
  for (const level of [0, 1, 90, Number.NaN]) {
    assert.throws(() => model.interval(rows[0], { level }), { code: "INVALID_OPTION", option: "level" });
    await refused(predictTable(model, rows, { output: "interval", level }), "INVALID_OPTION", /below 1/);
  }
  assert.throws(() => model.predictBatch(rows, { level: 0.8 }), /needs output: "interval"/);
});

test("a section of intervals that is cut short is refused", async () => {
  const { header, sections } = takeApart(model.save());
  for (const length of [3, 40, 100, -1]) {
    const cut = sections.map(({ tag, body }) => ({
      tag,
      body: tag === "intv" ? body.subarray(0, length) : body,
    }));
    await refused(loadModel(putTogether({ header, sections: cut })), "INVALID_MODEL", /cannot be used/);
  }
});

test("as many new rows fall beyond a far quantile as it says", async () => {
  const wave = (a, _, random) => 10_000 * a * Math.sin(10 * a) + 300 * normal(random);
  const [train, later] = [table(2000, 1, wave), table(10_000, 2, wave)];
  for (const quantile of [0.01, 0.99]) {
    const trained = await trainBoostedTrees(train, { ...options, loss: "quantile", quantile });
    const errors = Array.from(trained.predictBatch(later), (value, row) => later[row].y - value);
    assertClose(mean(errors.map((error) => Number(error < 0))), quantile, 0.01);
    const { metrics, baseline } = await evaluate(trained, later);
    assertClose(metrics.quantile, mean(errors.map((error) => error * (quantile - Number(error < 0)))));
    assert.ok(metrics.quantile < baseline.quantile);
  }
});
