import assert from "node:assert/strict";
import { test } from "node:test";
import {
  evaluate,
  loadDataset,
  predictTable,
  prepareDataset,
  trainBoostedTrees,
  trainForest,
  trainGam,
} from "coppice";
import { loadModel } from "coppice/predict";
import { assertClose, generate, QUICK, refused, shop, withTarget } from "../support/tables.js";

const quick = { target: "y", ...QUICK };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const effectsOf = ({ contributions }) => contributions.map(({ effect }) => effect);

/** Fraud is likelier as `x` rises, but never the likelier class. */
const payments = (count, seed) =>
  generate(
    count,
    (random) => {
      const x = random();
      return { x, z: random(), y: random() < 0.35 * x ** 3 ? "fraud" : "ok" };
    },
    seed,
  );
const [rows, fresh] = [payments(2000, 1), payments(4000, 2)];
const gentle = { target: "y", rounds: 20, leaves: 3, minLeafRows: 100 };
const neutral = await trainBoostedTrees(rows, gentle);
const fraud = await trainBoostedTrees(rows, { ...gentle, positive: "fraud" });

test("only a class that reads as yes is positive by itself", async () => {
  const pairs = [
    [true, false],
    [1, 0],
    [10, 9],
    ["1", "-1"],
    ["Yes", "no"],
    ["Y", "N"],
    ["TRUE", "FALSE"],
    ["ja", "nein"],
  ];
  const train = (pair) =>
    trainBoostedTrees(
      withTarget(shop(40), (_, i) => pair[i % 2]),
      { target: "y", rounds: 1 },
    );
  for (const pair of pairs) assert.equal((await train(pair)).positive, pair[0]);
  for (const pair of [
    ["churned", "stayed"],
    ["S", "F"],
    ["M", "F"],
    ["yes", "maybe"],
  ])
    assert.equal((await train(pair)).positive, undefined);
});

test("with no positive class, catching no fraud is not a recall of 1", async () => {
  const { metrics, classes, curve } = await evaluate(neutral, fresh);
  assert.deepEqual(
    classes.map(({ label, recall }) => [label, recall]),
    [
      ["fraud", 0],
      ["ok", 1],
    ],
  );
  assert.deepEqual([metrics.recall, curve], [0.5, undefined]);
  assert.equal((await evaluate(fraud, fresh)).metrics.recall, 0);
  assert.throws(() => neutral.probability(rows[0]), /no "positive" class.*needs a label/);
  assert.equal(neutral.explain(rows[0]).label, neutral.predict(rows[0]));
});

test("a positive class that sorts first is what every default is about", async () => {
  const loaded = await loadModel(fraud.save());
  assert.deepEqual([loaded.positive, loaded.classes], ["fraud", ["fraud", "ok"]]);
  assert.equal(loaded.probability(rows[0]), neutral.probability(rows[0], "fraud"));
  assert.deepEqual(loaded.explain(rows[0]), neutral.explain(rows[0], { label: "fraud" }));
  assert.deepEqual(
    [...(await predictTable(fraud, [rows[0]], { output: "contributions" }))],
    effectsOf(fraud.explain(rows[0])),
  );
  const rising = await trainBoostedTrees(rows, { ...gentle, positive: "fraud", monotone: { x: 1 } });
  assert.ok(rising.probability({ x: 0.95, z: 0.5 }) > 3 * rising.probability({ x: 0.1, z: 0.5 }));
  const gam = await trainGam(rows, { target: "y", rounds: 5, positive: "fraud" });
  assert.deepEqual([gam.shapes(), gam.intercept], [gam.shapes({ label: "fraud" }), -gam.intercepts[0]]);
  const dataset = await loadDataset((await prepareDataset(rows, { target: "y", positive: "fraud" })).save());
  assert.equal((await trainForest(dataset, { trees: 1 })).positive, "fraud");
});

test("stopping judges the positive class, at the threshold", async () => {
  for (const metric of ["f1", "averagePrecision"]) {
    const settings = { ...gentle, positive: "fraud", threshold: 0.15, metric, validation: { table: fresh } };
    const model = await trainBoostedTrees(rows, settings);
    assertClose(
      model.report.history.at(-1)[`validation.${metric}`],
      (await evaluate(model, fresh)).metrics[metric],
    );
  }
});

test("a threshold is saved, inherited and overridden, alike in every method", async () => {
  const trained = await trainBoostedTrees(rows, { ...gentle, positive: "fraud", threshold: 0.2 });
  const model = await loadModel(trained.save());
  const continued = await trainBoostedTrees(rows, { target: "y", rounds: 1, continueFrom: model });
  assert.deepEqual([model.threshold, continued.threshold, continued.positive], [0.2, 0.2, "fraud"]);
  for (const threshold of [undefined, 0.05, 0]) {
    const expected = rows.map((row) => (model.probability(row) >= (threshold ?? 0.2) ? "fraud" : "ok"));
    assert.ok(expected.includes("fraud"));
    assert.deepEqual(
      rows.map((row) => model.predict(row, { threshold })),
      expected,
    );
    assert.deepEqual(model.predictBatch(rows, { threshold }), expected);
    assert.deepEqual(await predictTable(model, rows, { threshold }), expected);
    const { metrics } = await evaluate(model, rows, { threshold });
    assertClose(metrics.accuracy, rows.filter(({ y }, i) => y === expected[i]).length / rows.length);
  }
});

test("save gives a model another threshold, as if it had been trained with it", async () => {
  const settings = { ...gentle, positive: "fraud" };
  const plain = await trainBoostedTrees(rows, settings);
  const bytes = plain.save({ threshold: 0.2 });
  assert.deepEqual(bytes, (await trainBoostedTrees(rows, { ...settings, threshold: 0.2 })).save());
  assert.equal(plain.threshold, undefined);
  const kept = await loadModel((await loadModel(bytes)).save({ metadata: 1 }));
  const changed = await loadModel(kept.save({ threshold: 0 }));
  assert.deepEqual([kept.threshold, changed.threshold, changed.metadata], [0.2, 0, 1]);
  assert.throws(() => plain.save({ threshold: 30 }), /from 0 to 1/);
  const neutral = await trainBoostedTrees(rows, gentle);
  assert.throws(() => neutral.save({ threshold: 0.3 }), /"positive"/);
});

test("each learner chooses a threshold whose F1 on new rows is near the best", async () => {
  const f1Of = ({ precision, recall }) => (2 * precision * recall) / (precision + recall || 1);
  for (const [train, extra] of [
    [trainBoostedTrees],
    [trainBoostedTrees, { classWeight: "balanced" }],
    [trainForest, { trees: 30 }],
    [trainGam],
  ]) {
    const model = await train(rows, { target: "y", positive: "fraud", threshold: "f1", seed: 1, ...extra });
    const { metrics, curve } = await evaluate(model, fresh);
    assertClose(metrics.f1, Math.max(...curve.map(f1Of)), 0.03, train.name);
    assert.ok(metrics.f1 > 0.25 && curve.length <= 203);
    assert.deepEqual([curve.at(-1).recall, curve.at(-1).falsePositiveRate], [1, 1]);
    const { threshold, precision, recall } = curve[curve.length >> 1];
    const there = (await evaluate(model, fresh, { threshold })).metrics;
    assertClose(there.precision, precision);
    assertClose(there.recall, recall);
  }
});

test("a positive class or a threshold that cannot be is refused", async () => {
  const threeClasses = withTarget(shop(60), (_, i) => "abc"[i % 3]);
  for (const [table, extra, option, message] of [
    [rows, { positive: "scam" }, "positive", /"scam".*"fraud" and "ok"/],
    [threeClasses, { positive: "a" }, "positive", /two classes.*has 3/],
    [shop(60), { positive: 1 }, "positive", /two classes/],
    [rows, { threshold: 0.3 }, "threshold", /"positive"/],
    [shop(60), { threshold: 0.3 }, "threshold", /two classes/],
    [rows, { positive: "fraud", threshold: 30 }, "threshold", /from 0 to 1/],
    [rows, { positive: "fraud", threshold: "f1" }, "threshold", /held-out rows.*"validation"/],
  ])
    await refused(trainBoostedTrees(table, { ...quick, ...extra }), "INVALID_OPTION", message, { option });
  const few = withTarget(shop(4), (_, i) => i < 2);
  await refused(trainBoostedTrees(few, { target: "y", threshold: "f1" }), "INVALID_OPTION", /held-out rows/);
  assert.throws(() => neutral.predict(rows[0], { threshold: 0.3 }), /"positive"/);
  await refused(evaluate(neutral, rows, { threshold: 0.3 }), "INVALID_OPTION", /"positive"/);
});

test("effects in the prediction's own unit add up to it, and top keeps the strongest", async () => {
  const table = shop(300).map((row) => ({ ...row, unused: 1 }));
  for (const [label, loss] of [
    [(y) => y],
    [(y) => Math.exp(y / 3), "poisson"],
    [(y) => (y > 3 ? "big" : "small")],
    [(y) => `${Math.round(y / 3)} up`],
  ]) {
    const model = await trainBoostedTrees(withTarget(table, label), { ...quick, loss });
    for (const row of table.slice(0, 10)) {
      const all = (model.classes ?? [undefined]).map((label) =>
        model.explain(row, { label, scale: "output" }),
      );
      for (const one of all) {
        const { label, baseline } = one;
        assertClose(
          baseline + sum(effectsOf(one)),
          label ? model.probability(row, label) : model.predict(row),
        );
        assert.equal(Math.abs(effectsOf(one).at(-1)), 0);
        if (all.length <= 2)
          assert.deepEqual(
            effectsOf(one).map(Math.sign),
            effectsOf(model.explain(row, { label })).map(Math.sign),
          );
        const top = model.explain(row, { label, scale: "output", top: 2 });
        const ordered = effectsOf(one).sort((a, b) => Math.abs(b) - Math.abs(a));
        assert.deepEqual([effectsOf(top), top.others], [ordered.slice(0, 2), sum(ordered.slice(2))]);
      }
      if (!model.classes) continue;
      // What a column gives to one class, it takes from the others.
      assertClose(sum(all.map(({ baseline }) => baseline)), 1);
      assertClose(sum(all.map((one) => effectsOf(one)[0])), 0);
    }
    assert.throws(() => model.explain(table[0], { top: 0 }), /"top"/);
  }
});
