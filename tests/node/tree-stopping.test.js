import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadModel, prepareDataset, trainBoostedTrees, trainForest, trainGam } from "coppice";
import {
  assertClose,
  generate,
  normal,
  QUICK,
  refused,
  shop,
  toColumns,
  treesOf,
  withTarget,
} from "../support/tables.js";

const options = { target: "y", ...QUICK };
const noisy = (count, seed) => {
  const noise = generate(count, normal, seed + 100);
  return withTarget(shop(count, seed), (y, i) => y + 2 * noise[i]);
};
const [rows, held] = [noisy(600, 1), noisy(400, 2)];
const yesOrNo = (y) => (y > 3 ? "yes" : "no");

test("rounds gives exactly that many trees, and a validation table is scored but not learned from", async () => {
  const progress = [];
  const model = await trainBoostedTrees(rows, {
    ...options,
    validation: { table: held },
    onProgress: (step) => progress.push(step),
  });
  assert.equal(model.treeCount, QUICK.rounds);
  assert.deepEqual(treesOf(model), treesOf(await trainBoostedTrees(rows, options)));
  const last = model.report.history.at(-1);
  assertClose(last["validation.rmse"], (await evaluate(model, held)).metrics.rmse, 1e-5);
  assertClose(last["train.rmse"], (await evaluate(model, rows)).metrics.rmse, 1e-5);
  assert.equal(progress.at(-1).done, progress.at(-1).total);
  assert.equal(progress.at(-1).metrics["validation.rmse"], last["validation.rmse"]);
});

test("early stopping returns the model that scored best, also with dropout", async () => {
  const eager = {
    target: "y",
    rounds: 300,
    learningRate: 0.5,
    earlyStopping: 8,
    validation: { table: held },
  };
  const jobs = [
    [trainBoostedTrees, { leaves: 30, minLeafRows: 2 }],
    [trainBoostedTrees, { leaves: 30, minLeafRows: 2, dropout: 0.2 }],
    [trainGam, {}],
  ];
  for (const [train, more] of jobs) {
    const model = await train(rows, { ...eager, ...more });
    const { history, bestIteration } = model.report;
    const best = Math.min(...history.map((step) => step["validation.rmse"]));
    assert.ok(history.at(-1).iteration < 300);
    assert.equal(history.find(({ iteration }) => iteration === bestIteration)["validation.rmse"], best);
    assertClose((await evaluate(model, held)).metrics.rmse, best, 1e-5, JSON.stringify(more));
  }
});

test("a validation table takes its own target and weights, and the chosen metric", async () => {
  const { y: target, ...table } = toColumns(withTarget(held, yesOrNo));
  const weight = table.size;
  const model = await trainBoostedTrees(withTarget(rows, yesOrNo), {
    ...options,
    metric: "auc",
    validation: { table, target, weight },
  });
  assertClose(
    model.report.history.at(-1)["validation.auc"],
    (await evaluate(model, table, { target, weight })).metrics.auc,
    1e-4,
  );
});

test("the last share of the rows can be held out", async () => {
  const model = await trainBoostedTrees([...rows, ...held], {
    ...options,
    validation: { fraction: 0.4, take: "last" },
  });
  assertClose(
    model.report.history.at(-1)["validation.rmse"],
    (await evaluate(model, held)).metrics.rmse,
    1e-5,
  );
});

test("a fault in the validation table is said to be there", async () => {
  const train = (table) =>
    trainBoostedTrees(withTarget(rows, yesOrNo), { ...options, validation: { table } });
  const labelled = withTarget(held, yesOrNo);
  await refused(train([]), "INVALID_DATA", /validation table.*empty/);
  await refused(train(labelled.map(({ size, ...row }) => row)), "INVALID_DATA", /validation table.*"size"/, {
    column: "size",
  });
  await refused(
    train(labelled.with(9, { ...held[9], y: "maybe" })),
    "INVALID_DATA",
    /validation table.*"maybe"/,
    { row: 9 },
  );
});

test("finishEarly gives the model so far", async () => {
  const finish = new AbortController();
  const onProgress = ({ metrics }) => metrics && finish.abort();
  const model = await trainBoostedTrees(rows, {
    ...options,
    rounds: 1_000_000,
    finishEarly: finish.signal,
    onProgress,
  });
  assert.ok(model.report.finishedEarly && model.treeCount > 0 && model.treeCount < 1_000_000);
});

test("continueFrom keeps a model's trees and adds to them", async () => {
  const slow = { ...options, learningRate: 0.05, rowFraction: 1, featureFraction: 1 };
  const first = await trainBoostedTrees(rows, slow);
  const more = await trainBoostedTrees(rows, { ...slow, continueFrom: await loadModel(first.save()) });
  assert.equal(more.treeCount, 2 * QUICK.rounds);
  assert.deepEqual(treesOf(more).slice(0, QUICK.rounds), treesOf(first));
  const error = async (model) => (await evaluate(model, rows)).metrics.rmse;
  assertClose(
    await error(more),
    await error(await trainBoostedTrees(rows, { ...slow, rounds: 2 * QUICK.rounds })),
    0.005,
  );

  const dataset = await prepareDataset(rows, { target: "y" });
  assert.deepEqual(
    treesOf(await trainBoostedTrees(dataset, { ...slow, target: undefined, continueFrom: first })),
    treesOf(more),
  );
});

test("continueFrom takes other rows, columns in another order and new levels, and keeps the loss", async () => {
  const first = await trainBoostedTrees(rows, { ...options, loss: "quantile", quantile: 0.9 });
  const later = held.map(({ size, age, colour, y }, i) =>
    i % 4 ? { y, colour, age, size } : { y: y + 30, colour: "amber", age, size },
  );
  const model = await trainBoostedTrees(later, {
    ...options,
    rounds: 40,
    continueFrom: await loadModel(first.save()),
  });
  assert.deepEqual(model.features[2].categories, [...first.features[2].categories, "amber"]);
  assert.deepEqual([model.report.options.loss, model.report.options.quantile], ["quantile", 0.9]);
  assert.ok(model.predict(later[0]) > 25 && model.predict(later[1]) < 15);
});

test("a continueFrom that does not fit is refused", async () => {
  const labelled = withTarget(rows, yesOrNo);
  const continueFrom = await trainBoostedTrees(labelled, options);
  const misfit = (table, more, message) =>
    refused(trainBoostedTrees(table, { ...options, continueFrom, ...more }), "INVALID_OPTION", message);
  await misfit(labelled, { exclude: ["age"] }, /feature "age" is not among/);
  await misfit(
    labelled.map((row) => ({ ...row, extra: row.size })),
    {},
    /no feature "extra"/,
  );
  await misfit(labelled, { types: { age: "category" } }, /"age" has the type "number"/);
  await misfit(
    withTarget(rows, (y) => (y > 3 ? "up" : "down")),
    {},
    /classes are "no", "yes"/,
  );
  await misfit(rows, { loss: "huber" }, /its loss is "log"/);
  await misfit(rows, { task: "regression" }, /"continueFrom" is for classification/);
  await misfit(labelled, { continueFrom: await trainForest(labelled, { target: "y", trees: 2 }) }, /forest/);
  await misfit(labelled, { continueFrom: continueFrom.save() }, /must be a tree model/);
});

test("monotone goes on from a model that keeps the order, and refuses one that breaks it", async () => {
  const waves = Array.from({ length: 120 }, (_, x) => ({
    x,
    z: x % 7,
    y: Math.sin(x / 9) + x / 50 - (x % 7),
  }));
  const monotone = { x: 1, z: -1 };
  const train = (more) => trainBoostedTrees(waves, { target: "y", rounds: 20, ...more });
  for (const more of [{}, { dropout: 0.3 }, { loss: "absolute" }, { rounds: undefined, earlyStopping: 1 }]) {
    const model = await train({ monotone, continueFrom: await train({ monotone, ...more }) });
    const curve = model.predictBatch(waves.map(({ x }) => ({ x, z: 3 })));
    assert.ok(curve.every((value, x) => x === 0 || value >= curve[x - 1]));
  }
  await assert.rejects(train({ monotone: { x: 1 }, continueFrom: await train() }), {
    code: "INVALID_OPTION",
    column: "x",
  });
});
