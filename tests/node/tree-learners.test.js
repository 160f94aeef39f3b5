import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import {
  assertClose,
  assertSameBytes,
  generate,
  normal,
  QUICK,
  readVega,
  shop,
  toColumns,
  treesOf,
  withTarget,
} from "../support/tables.js";

const LEARNERS = [trainBoostedTrees, trainForest, trainGam];
const options = { target: "y", ...QUICK };
const twoClasses = (y) => (y > 3 ? "yes" : "no");
const threeClasses = (y) => (y > 4 ? "high" : y > 2.5 ? "mid" : "low");
const relevance = (y) => Math.max(0, Math.min(4, Math.round(y - 1)));

/** A query's rows lie far apart. */
const queries = (count, seed, grade = relevance) =>
  withTarget(shop(count, seed), grade).map((row, i) => ({ ...row, query: `q${i % (count / 20)}` }));

test("every learner saves the same bytes with 1, 2, 3 and 8 threads", async () => {
  const rows = shop(40_000);
  const [amounts, two, three] = [(y) => y, twoClasses, threeClasses].map((label) =>
    toColumns(withTarget(rows, label)),
  );
  const sampled = { ...options, rounds: 4, rowFraction: 0.7, featureFraction: 0.7 };
  const jobs = [
    [trainBoostedTrees, amounts, { ...sampled, weight: amounts.size }],
    [trainBoostedTrees, amounts, { ...sampled, loss: "quantile", quantile: 0.8, smoothing: 0.3 }],
    [trainBoostedTrees, two, { ...sampled, dropout: 0.5, validation: { fraction: 0.2 } }],
    [trainBoostedTrees, three, sampled],
    [trainBoostedTrees, shop(300), { target: "y" }],
    [trainBoostedTrees, toColumns(queries(10_000)), { ...sampled, group: "query", querySampling: 2 }],
    [trainForest, two, { target: "y", trees: 3 }],
    [trainGam, three, { target: "y", rounds: 3 }],
  ];
  const expected = [];
  for (const threads of [1, 2, 3, 8]) {
    for (const [index, [train, table, settings]] of jobs.entries()) {
      const model = await train(table, { ...settings, seed: 7, threads });
      assert.equal(model.report.threads, threads);
      expected[index] ??= model;
      assertSameBytes(model, expected[index], `job ${index} on ${threads} threads`);
    }
  }
});

test("another seed gives another model, and a random one can be repeated from the report", async () => {
  const train = (seed) => trainBoostedTrees(shop(300), { ...options, rowFraction: 0.5, seed });
  assert.notDeepEqual((await train(1)).save(), (await train(2)).save());
  const model = await train("random");
  assertSameBytes(await train(model.report.seed), model);
});

test("with no options, every learner tells penguins apart, and predicts the same once loaded", async () => {
  const penguins = readVega("penguins.json");
  const [train, held] = [penguins.filter((_, i) => i % 4), penguins.filter((_, i) => i % 4 === 0)];
  for (const learner of LEARNERS) {
    const model = await learner(train, { target: "Species" });
    assert.ok((await evaluate(model, held)).metrics.accuracy > 0.93, learner.name);
    assert.deepEqual(JSON.parse(JSON.stringify(model.report)), model.report);
    const loaded = await loadModel(model.save());
    assert.deepEqual(
      held.map((row) => loaded.probabilities(row)),
      held.map((row) => model.probabilities(row)),
    );
  }
});

test("every learner learns from 16 or 30 rows and trains on 3, with any seed", async () => {
  const line = generate(16, (_, x) => ({ x, y: 2 * x }));
  const labelled = generate(30, (random, i) => ({
    x: (i % 2) + random() * 0.8,
    noise: random(),
    y: i % 2 ? "b" : "a",
  }));
  for (const train of LEARNERS) {
    for (let seed = 0; seed < 4; seed++) {
      const scores = async (rows) => (await evaluate(await train(rows, { target: "y", seed }), rows)).metrics;
      assert.ok((await scores(line)).r2 > 0.8, `${train.name}, seed ${seed}`);
      assert.ok((await scores(labelled)).accuracy > 0.9, `${train.name}, seed ${seed}`);
      assert.ok(Number.isFinite((await scores(line.slice(0, 3))).rmse));
      assert.ok(Number.isFinite((await scores(labelled.slice(0, 3))).logloss));
    }
  }
});

test("predictions scale with the target", async () => {
  const rows = shop(500);
  const jobs = [
    ...["squared", "absolute", "huber", "quantile"].map((loss) => [trainBoostedTrees, { ...options, loss }]),
    [trainBoostedTrees, { target: "y" }],
    [trainForest, { target: "y", trees: 5 }],
    [trainGam, { target: "y", rounds: 20 }],
  ];
  for (const [train, settings] of jobs) {
    const predict = async (scale) =>
      (
        await train(
          withTarget(rows, (y) => y * scale),
          settings,
        )
      ).predictBatch(rows);
    const plain = await predict(1);
    for (const scale of [2 ** 30, 2 ** -30]) {
      for (const [row, value] of (await predict(scale)).entries())
        assertClose(value / scale, plain[row], 1e-6, `${train.name} ${settings.loss}`);
    }
  }
});

test("the 0.9 quantile covers 85% to 95% of held-out rows", async () => {
  const make = (random) => {
    const x = random();
    return { x, y: 5 * x + (0.2 + 2 * x) * normal(random) };
  };
  const model = await trainBoostedTrees(generate(3000, make), {
    target: "y",
    loss: "quantile",
    quantile: 0.9,
  });
  const held = generate(4000, make, 2);
  for (const part of [held, held.filter(({ x }) => x > 0.5)]) {
    const covered = part.filter((row) => row.y <= model.predict(row)).length / part.length;
    assert.ok(covered > 0.85 && covered < 0.95, `${covered}`);
  }
});

test("each loss finds its own centre of a skewed target", async () => {
  const rows = generate(1000, (_, i) => ({ side: i % 2, y: (1 + (i % 2)) * [1, 2, 3, 4, 90][i % 5] }));
  const exact = { target: "y", rounds: 150, learningRate: 0.2, rowFraction: 1, l2: 0 };
  for (const [loss, centre] of Object.entries({ squared: 20, poisson: 20, tweedie: 20, absolute: 3 })) {
    const model = await trainBoostedTrees(rows, { ...exact, loss });
    for (const side of [0, 1]) assertClose(model.predict({ side }), (1 + side) * centre, 0.01, loss);
  }
  assert.ok((await trainBoostedTrees(rows, { ...exact, loss: "huber" })).predict({ side: 0 }) < 10);
});

test("a monotone column is never violated", async () => {
  const rows = generate(1500, (random) => {
    const [up, down, free] = [random(), random(), random()];
    const when = new Date(Date.UTC(2024, 0, 1) + random() * 3e10);
    const wave = Math.sin(14 * up) + Math.sin(11 * down) * free + (when.getUTCDay() % 2);
    return { up, down, free, when, y: 5 + 2 * up - 2 * down + wave + random() };
  });
  const monotone = { up: 1, down: -1, when: 1 };
  const deep = { ...options, leaves: 24, monotone };
  const jobs = [
    ...["squared", "absolute", "huber", "quantile", "poisson", "tweedie"].map((loss) => [
      trainBoostedTrees,
      rows,
      { ...deep, loss },
    ]),
    [trainBoostedTrees, rows, { ...deep, dropout: 0.3 }],
    [trainBoostedTrees, withTarget(rows, (y) => y > 6), deep],
    [trainBoostedTrees, withTarget(rows, Math.round), { ...deep, group: rows.map((_, i) => i % 60) }],
    [trainForest, rows, { target: "y", trees: 5, monotone }],
    [trainForest, withTarget(rows, (y) => y > 6), { target: "y", trees: 5, monotone }],
  ];
  for (const [index, [train, table, settings]] of jobs.entries()) {
    const model = await train(table, settings);
    for (const [name, sign] of Object.entries(monotone)) {
      const valueAt = (step) => (name === "when" ? new Date(Date.UTC(2024, 0, 1) + step * 5e8) : step / 60);
      for (const row of rows.slice(0, 25)) {
        const sweep = model.predictBatch(
          generate(60, (_, step) => ({ ...row, [name]: valueAt(step) })),
          { output: "margin" },
        );
        assert.ok(
          sweep.every((margin, step) => step === 0 || sign * (margin - sweep[step - 1]) >= 0),
          `job ${index}, ${name}`,
        );
      }
    }
  }
});

test("ranking beats the given order, whatever the order of a query's rows and the size of the grades", async () => {
  for (const grade of [relevance, (y) => Math.max(0, Math.min(59, Math.round(y * 8)))]) {
    const model = await trainBoostedTrees(queries(2000, 1, grade), {
      ...options,
      rounds: 30,
      group: "query",
    });
    assert.equal(model.task, "ranking");
    const { metrics, baseline } = await evaluate(model, queries(1000, 2, grade));
    assert.ok(metrics["ndcg@10"] > Math.max(0.8, baseline["ndcg@10"]), JSON.stringify(metrics));
    assert.ok(Object.values(metrics).every((value) => value >= 0 && value <= 1));
  }
});

test("the limits on a tree's size and output hold", async () => {
  const rows = shop(2000);
  const train = async (more) =>
    treesOf(await trainBoostedTrees(rows, { target: "y", rounds: 3, learningRate: 1, ...more }));
  const leaves = (trees) => trees.map(({ nodes }) => nodes.filter((node) => "value" in node));
  const sizes = async (more) => leaves(await train(more)).map((list) => list.length);
  assert.deepEqual(await sizes({ leaves: 5 }), [5, 5, 5]);
  assert.deepEqual(await sizes({ maxDepth: 1 }), [2, 2, 2]);
  for (const harsh of [{ minGain: 1e9 }, { minLeafHessian: 1e9 }, { l1: 1e9 }]) {
    assert.ok(
      (await sizes(harsh)).every((size) => size === 1),
      JSON.stringify(harsh),
    );
  }
  const outputs = leaves(await train({ maxLeafOutput: 0.25 })).flatMap((list) =>
    list.map(({ value }) => Math.abs(value)),
  );
  assertClose(Math.max(...outputs), 0.25, 1e-6);
  const thresholds = (await train({ bins: 4 })).flatMap(({ nodes }) =>
    nodes.filter(({ feature }) => feature === "size"),
  );
  assert.equal(new Set(thresholds.map(({ threshold }) => threshold)).size, 3);
});

test("a forest's out-of-bag score is close to its score on new rows", async () => {
  const model = await trainForest(shop(2000), { target: "y", trees: 50 });
  assert.equal(model.kind, "forest");
  const { metrics } = await evaluate(model, shop(2000, 2));
  assertClose(model.report.history.at(-1)["oob.rmse"] / metrics.rmse, 1, 0.1);
});

test("a GAM's shapes and intercept sum to its margin, and SHAP values sum to any learner's", async () => {
  const rows = withTarget(shop(800), twoClasses);
  const gam = await trainGam(rows, { target: "y", rounds: 50 });
  const effectOf = ({ edges, categories, effects, missing }, cell) => {
    if (cell === null) return missing;
    return effects[categories ? categories.indexOf(cell) : edges.filter((edge) => edge < cell).length];
  };
  const models = [
    gam,
    await trainBoostedTrees(rows, options),
    await trainForest(rows, { target: "y", trees: 5 }),
  ];
  for (const row of rows.slice(0, 40)) {
    assertClose(
      gam.shapes().reduce((sum, shape) => sum + effectOf(shape, row[shape.feature]), gam.intercept),
      gam.margins(row)[0],
    );
    for (const model of models) {
      const { baseline, contributions } = model.explain(row);
      assertClose(
        contributions.reduce((sum, { effect }) => sum + effect, baseline),
        model.margins(row)[0],
      );
    }
  }
});
