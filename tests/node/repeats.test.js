import assert from "node:assert/strict";
import { test } from "node:test";
import {
  crossValidate,
  evaluate,
  loadDataset,
  prepareDataset,
  splitRows,
  trainBoostedTrees,
  trainForest,
  trainGam,
} from "coppice";
import { noisyClasses } from "../support/noisy-classes.js";
import {
  assertSameBytes,
  generate,
  inBatches,
  normal,
  pick,
  refused,
  warningsOf,
} from "../support/tables.js";

const target = "y";
const TRAINERS = [trainBoostedTrees, trainForest, trainGam];
const logLoss = async (model, rows) => (await evaluate(model, rows)).metrics.logloss;
const accuracy = async (model, rows) => (await evaluate(model, rows)).metrics.accuracy;
const without = (rows, name) => rows.map(({ [name]: _, ...rest }) => rest);

/** The loss on held-out rows that a report ends with, or stopped at. */
function reportedLoss({ report: { history, bestIteration } }) {
  const scores = bestIteration ? history[bestIteration - 1] : history.at(-1);
  return scores["validation.logloss"] ?? scores["oob.logloss"];
}

/** Eight visits of each person. `id` gives a person's id from their number. */
function visits(people, seed, id) {
  const person = (random, index) => {
    const [age, height] = [Math.round(45 + 12 * normal(random)), Math.round(170 + 9 * normal(random))];
    const y = (age - 45) / 12 + 1.2 * normal(random) > 0;
    const who = {
      ...(id && { customer_id: id(seed * 1000 + index) }),
      age,
      height,
      income: 20_000 + 500 * Math.floor(100 * random()),
    };
    return Array.from({ length: 8 }, () => ({ ...who, spent: random(), y }));
  };
  return generate(people, person, seed).flat();
}

function assertApart(rows, { train, test: held }, keyOf) {
  const trained = new Set(Array.from(train, (row) => keyOf(rows[row])));
  assert.ok(held.every((row) => !trained.has(keyOf(rows[row]))));
  assert.deepEqual(
    [...train, ...held].sort((a, b) => a - b),
    [...rows.keys()],
  );
}

test("rows that are passed twice give about the model that they give once", async () => {
  for (const columns of [(rows) => rows, (rows) => without(rows, "b")]) {
    const [once, fresh] = [columns(noisyClasses(500, 1)), columns(noisyClasses(3000, 2))];
    for (const train of TRAINERS) {
      const [plain, doubled] = [await train(once, { target }), await train([...once, ...once], { target })];
      assert.ok((await logLoss(doubled, fresh)) < (await logLoss(plain, fresh)) + 0.03, train.name);
      assert.deepEqual(plain.report.warnings, []);
      assert.match(warningsOf(doubled, "REPEATED_ROWS")[0].message, /500 of the 1000 rows repeat/);
    }
  }
});

test("a model of people's visits beats guessing on new people, and reports the loss that it has on them", async () => {
  for (const id of [undefined, (index) => index, (index) => `C${index}`]) {
    const [rows, fresh] = [visits(300, 1, id), visits(500, 2, id)];
    for (const train of TRAINERS) {
      const model = await train(rows, { target });
      const loss = await logLoss(model, fresh);
      assert.ok(
        loss < 0.68 && Math.abs(reportedLoss(model) - loss) < 0.08,
        `${train.name}: ${loss}, ${reportedLoss(model)}`,
      );
      assert.match(warningsOf(model, "REPEATED_ROWS")[0].message, /entities/);
      if (id)
        assert.equal(
          await accuracy(model, rows),
          1,
          `${train.name} on the people that it knows, such as ${id(1)}`,
        );
    }
  }
});

test("an id alone shows an entity, whose known amounts are still learned", async () => {
  const prices = generate(60, (random) => Math.round(100 * random()));
  const rows = generate(900, (random, i) => ({
    product_id: `P${i % 60}`,
    noise: random(),
    y: prices[i % 60],
  }));
  assertApart(rows, await splitRows(rows, { target }), (row) => row.product_id);
  const model = await trainBoostedTrees(rows, { target });
  assert.ok((await evaluate(model, rows)).metrics.r2 > 0.99);
  assert.ok(Math.abs(model.predict({ product_id: "new", noise: 0.5 }) - 50) < 15);
});

test("tables that repeat by nature keep their random folds", async () => {
  const regions = generate(200, (random) => pick(random, ["north", "south", "east", "west"]));
  const three = generate(3, (random, i) => ({ a: random(), b: random(), y: `class ${i}` }));
  const tables = [
    generate(300, (_, i) => three[i % 3]),
    generate(2000, (random, i) => ({ postcode: `N${i % 200}`, noise: random(), y: regions[i % 200] })),
    generate(1600, (_, i) => ({ postcode: `N${i % 200}`, town: `T${i % 100}`, y: regions[i % 200] })),
    generate(1500, (random) => {
      const [a, b] = [Math.floor(12 * random()), Math.floor(12 * random())];
      return { a, b, y: a > 5 !== b > 3 };
    }),
  ];
  for (const rows of tables) {
    const { metrics, warnings } = await crossValidate(trainBoostedTrees, rows, { target, folds: 2 });
    assert.ok(
      metrics.accuracy > 0.95 && warnings.every(({ code }) => code !== "REPEATED_ROWS"),
      Object.keys(rows[0]).join(),
    );
  }
});

test("an id that repeats without settling the target is a warning, which names the way to new ids", async () => {
  const rows = generate(600, (random, i) => ({
    userId: `u${i % 50}`,
    a: random(),
    y: (i % 50) / 25 + random(),
  }));
  const model = await trainBoostedTrees(rows, { target });
  assert.deepEqual(
    model.report.warnings.map(({ code, column }) => [code, column]),
    [["REPEATED_ID", "userId"]],
  );
  assert.match(model.report.warnings[0].message, /group: "userId" and task: "regression"/);
  assert.ok((await crossValidate(trainBoostedTrees, rows, { target, folds: 3 })).metrics.r2 > 0.6);
});

test("copies stay together in a holdout and in cross-validation", async () => {
  const once = noisyClasses(300, 3);
  const rows = [...once, ...once];
  assertApart(rows, await splitRows(rows, { target }), (row) => row.a);
  assert.ok(reportedLoss(await trainBoostedTrees(rows, { target, validation: { fraction: 0.3 } })) > 0.5);
  const { metrics, warnings } = await crossValidate(trainForest, rows, { target, trees: 30 });
  assert.ok(metrics.logloss > 0.55);
  assert.equal(warnings.filter(({ code }) => code === "REPEATED_ROWS").length, 1);
});

/** Rows of a site share its height, and a part of their target that nothing else predicts. */
const sites = generate(40, (random, site) => {
  const [height, own] = [random(), normal(random)];
  return Array.from({ length: 15 }, () => ({ site: `s${site}`, height, y: own + 0.2 * normal(random) }));
}).flat();
const grouped = { target, task: "regression", group: "site" };

test("a group stays on one side of every learner's splits, and is no feature", async () => {
  assertApart(sites, await splitRows(sites, grouped), (row) => row.site);
  for (const train of TRAINERS) {
    const model = await train(sites, grouped);
    const { history, bestIteration } = model.report;
    assert.deepEqual(
      model.features.map(({ name }) => name),
      ["height"],
    );
    assert.ok(
      (bestIteration ? history[bestIteration - 1]["validation.rmse"] : history.at(-1)["oob.rmse"]) > 0.7,
      train.name,
    );
    assert.ok((await evaluate(model, sites)).metrics.rmse > 0);
  }
  assert.ok((await crossValidate(trainForest, sites, { ...grouped, trees: 10 })).metrics.r2 < 0.1);
  assert.ok(
    (await crossValidate(trainForest, without(sites, "site"), { target, trees: 10 })).metrics.r2 > 0.8,
  );
});

test("a group needs a task, unless the target is numbers to rank by", async () => {
  for (const label of [(y) => y > 0, (y) => (y > 0 ? "high" : "low")]) {
    const rows = sites.map((row) => ({ ...row, y: label(row.y) }));
    await refused(trainBoostedTrees(rows, { target, group: "site" }), "INVALID_OPTION", /"task"/, {
      option: "task",
    });
  }
  const graded = sites.map((row, i) => ({ ...row, y: i % 3 }));
  const ranker = await trainBoostedTrees(graded, { target, group: "site", rounds: 2 });
  assert.equal(ranker.task, "ranking");
  assert.match(warningsOf(ranker, "TASK_GUESSED")[0].message, /ranking/);
  await refused(trainForest(graded, { target, group: "site" }), "INVALID_OPTION", /"task"/);
});

test("a missing group and too few groups are refused", async () => {
  const holed = sites.map((row, i) => (i === 7 ? { ...row, site: null } : row));
  await refused(trainForest(holed, grouped), "INVALID_DATA", /Row 7 has no group/, {
    column: "site",
    row: 7,
  });
  await refused(trainGam(sites.slice(0, 15), grouped), "INVALID_DATA", /only one group/, { column: "site" });
  await refused(crossValidate(trainGam, sites.slice(0, 45), grouped), "INVALID_OPTION", /only 3 groups/);
  assert.equal((await crossValidate(trainGam, sites.slice(0, 30), { ...grouped, folds: 2 })).folds.length, 2);
});

test("a saved dataset keeps its entities and groups, and threads do not change the model", async () => {
  for (const [rows, options] of [
    [visits(100, 1, (index) => `C${index}`), { target }],
    [sites, grouped],
  ]) {
    const dataset = await loadDataset((await prepareDataset(inBatches(rows, 170), options)).save());
    for (const train of TRAINERS) {
      const [model, expected] = [
        await train(dataset, { threads: 3 }),
        await train(rows, { ...options, threads: 2 }),
      ];
      assertSameBytes(model, expected);
      assert.deepEqual(model.report.warnings, expected.report.warnings);
    }
  }
});

test("many classes of noise are no leak", async () => {
  const rows = generate(3000, (random, i) => ({ a: random(), y: `class ${i % 1000}` }));
  assert.deepEqual(
    warningsOf(await trainBoostedTrees(rows, { target, rounds: 1, leaves: 2 }), "TARGET_LEAK"),
    [],
  );
});
