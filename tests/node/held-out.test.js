import assert from "node:assert/strict";
import { test } from "node:test";
import { crossValidate, evaluate, splitRows, trainBoostedTrees } from "coppice";
import { noisyClasses } from "../support/noisy-classes.js";
import { assertClose, generate, normal, QUICK, refused, warningsOf } from "../support/tables.js";

const target = "y";
const sum = (values) => values.reduce((total, value) => total + value, 0);
const line = (count, seed) =>
  generate(
    count,
    (random) => {
      const a = normal(random);
      return { a, y: a + 0.3 * normal(random) };
    },
    seed,
  );

test("a perfect classifier of a rare class has a recall of 1, though some folds lack the class", async () => {
  const rows = generate(100, (random, i) => ({ a: i < 3 ? 10 : random(), y: i < 3 }));
  const { metrics, predictions } = await crossValidate(trainBoostedTrees, rows, { target });
  assert.equal(metrics.recall, 1);
  assert.ok(predictions.length === 200 && rows.every(({ y }, row) => predictions[2 * row + 1] > 0.5 === y));
});

test("cross-validation scores the predictions pooled, which it gives in row order", async () => {
  const rows = [{ a: 0, y: null }, ...line(40, 1)];
  for (const folds of [20, 40]) {
    const { metrics, predictions } = await crossValidate(trainBoostedTrees, rows, {
      target,
      folds,
      ...QUICK,
      minLeafRows: 2,
    });
    assert.ok(metrics.r2 > 0.6 && Number.isNaN(predictions[0]));
    const squares = rows.slice(1).map(({ y }, row) => (y - predictions[row + 1]) ** 2);
    assertClose(metrics.rmse, Math.sqrt(sum(squares) / 40));
  }
});

test("cross-validation gives the trainers' warnings, each once", async () => {
  const rows = line(200, 1).map((row, i) => ({ ...row, copy: row.y, id: i }));
  const { warnings } = await crossValidate(trainBoostedTrees, rows, { target, ...QUICK });
  assert.deepEqual(
    warnings.map(({ code, column }) => [code, column]),
    [
      ["ID_COLUMN", "id"],
      ["TARGET_LEAK", "copy"],
    ],
  );
});

test("splitRows holds out a stratified share, as a trainer does with the same seed", async () => {
  const rows = generate(200, (random, i) => ({ a: random(), y: i % 10 === 0 }));
  const { train, test: held } = await splitRows(rows, { target });
  assert.deepEqual([train.length, held.length, held.filter((row) => rows[row].y).length], [160, 40, 4]);
  assert.notDeepEqual((await splitRows(rows, { target, seed: 5 })).test, held);
  const model = await trainBoostedTrees(rows, { target, ...QUICK, validation: { fraction: 0.2 } });
  const { metrics } = await evaluate(
    model,
    Array.from(held, (row) => rows[row]),
  );
  assertClose(model.report.history.at(-1)["validation.logloss"], metrics.logloss, 1e-6);
  await refused(splitRows(rows, { target, fraction: 1 }), "INVALID_OPTION", /"fraction"/);
  await refused(splitRows([{ a: 1, y: 2 }], { target, task: "regression" }), "INVALID_DATA", /too few/);
});

test("splitRows needs no features, and leaves out the rows without a target", async () => {
  const rows = generate(41, (_, i) => ({ name: `row ${i}`, y: i === 3 ? null : i }));
  for (const table of [rows, { y: rows.map(({ y }) => y) }]) {
    const { train, test: held } = await splitRows(table, { target, fraction: 0.5 });
    assert.deepEqual([train.length, held.length, [...train, ...held].includes(3)], [20, 20, false]);
  }
});

test("a few new rows never make a continued model worse", async () => {
  const [first, fresh] = [await trainBoostedTrees(noisyClasses(1000, 1), { target }), noisyClasses(2000, 2)];
  const loss = async (model) => (await evaluate(model, fresh)).metrics.logloss;
  const before = await loss(first);
  const tables = [1, 8, 12, 20, 40, 80].map((count) => noisyClasses(count, count + 2));
  for (const rows of [...tables, tables[2].filter(({ y }) => y)]) {
    const model = await trainBoostedTrees(rows, { target, continueFrom: first });
    assert.ok((await loss(model)) <= before + 1e-9, `${rows.length} rows`);
    assert.match(warningsOf(model, "NOT_CONTINUED")[0].message, /afresh/);
  }
});

test("a continued model follows rows that have changed", async () => {
  const shifted = (rows) => rows.map((row) => ({ ...row, y: row.y + 2 }));
  const first = await trainBoostedTrees(line(500, 1), { target });
  const model = await trainBoostedTrees(shifted(line(40, 2)), { target, continueFrom: first });
  assert.ok((await evaluate(model, shifted(line(500, 3)))).metrics.rmse < 0.6);
  assert.deepEqual(warningsOf(model, "NOT_CONTINUED"), []);
});

test("a new class is refused with the way to go on", async () => {
  const rows = noisyClasses(100, 1).map((row) => ({ ...row, y: row.y ? "cat" : "dog" }));
  const continueFrom = await trainBoostedTrees(rows, { target, ...QUICK });
  const more = [...rows, { a: 0, b: 0, y: "fox" }];
  await refused(
    trainBoostedTrees(more, { target, continueFrom }),
    "INVALID_OPTION",
    /"fox".*old and new rows together/,
  );
});
