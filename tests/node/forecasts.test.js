import assert from "node:assert/strict";
import { test } from "node:test";
import {
  crossValidate,
  loadDataset,
  loadModel,
  predictTable,
  prepareDataset,
  splitRows,
  trainBoostedTrees,
  trainForest,
  trainGam,
} from "coppice";
import { exportLightGbm, importModel } from "coppice/interop";
import { assertClose, assertSameBytes, generate, normal, refused } from "../support/tables.js";

const options = { target: "y", time: "date" };
const DAY = 86_400_000;
const dateOf = (day) => new Date(Date.UTC(2022, 0, 3) + day * DAY);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const daily = (days, value, seed) =>
  generate(days, (random, day) => ({ date: dateOf(day), y: value(day, random) }), seed);
const weekend = (day) => (day % 7 >= 5 ? 20 : 0);
const growing = daily(460, (day, random) => 50 + 0.5 * day + weekend(day) + 3 * normal(random));

/** The absolute error on the rows from `cut` on, as a share of their total, of a model of those before. */
async function errorAfter(rows, cut, train = trainBoostedTrees, settings = options) {
  const [model, next] = [await train(rows.slice(0, cut), settings), rows.slice(cut)];
  return sum(next.map((row) => Math.abs(model.predict(row) - row.y))) / sum(next.map(({ y }) => Math.abs(y)));
}

test("every learner carries a trend past the training dates", async () => {
  assert.ok((await errorAfter(growing, 400, trainBoostedTrees, { target: "y" })) > 0.05);
  for (const train of [trainBoostedTrees, trainForest, trainGam]) {
    assert.ok((await errorAfter(growing, 400, train)) < 0.02, train.name);
  }
  for (const more of [
    { rounds: 50 },
    { loss: "poisson" },
    { loss: "absolute" },
    { validation: { fraction: 0.2 } },
  ]) {
    assert.ok(
      (await errorAfter(growing, 400, trainBoostedTrees, { ...options, ...more })) < 0.025,
      JSON.stringify(more),
    );
  }
});

test("a series may be flat, fall below zero, be monthly or hourly, or count its own time", async () => {
  const season = (month) => 15 * Math.sin((month * Math.PI) / 6);
  const cases = [
    [daily(330, (day, random) => 100 + weekend(day) + 3 * normal(random)), 300],
    [daily(330, (day, random) => 50 - day + 3 * normal(random)), 300],
    [
      generate(84, (random, month) => ({
        date: new Date(Date.UTC(2015, month)),
        y: 100 + 2 * month + season(month) + normal(random),
      })),
      72,
    ],
    [
      generate(800, (random, hour) => ({
        date: dateOf(hour / 24),
        y: 100 + hour / 4 + season(hour / 2) + 2 * normal(random),
      })),
      720,
    ],
    [generate(60, (random, year) => ({ date: 1960 + year, y: 20 + 3 * year + normal(random) })), 50],
  ];
  for (const [index, [rows, cut]] of cases.entries())
    assert.ok((await errorAfter(rows, cut)) < 0.035, `case ${index}`);
});

test("a season that grows with the level goes on growing", async () => {
  const rows = generate(108, (random, month) => ({
    date: new Date(Date.UTC(2010, month)),
    y: (100 + 5 * month) * (1 + 0.3 * Math.sin((month * Math.PI) / 6) + 0.01 * normal(random)),
  }));
  assert.ok((await errorAfter(rows, 84)) < 0.035);
});

test("the trend of a shrinking amount stops at zero", async () => {
  const model = await trainBoostedTrees(
    daily(200, (day, random) => 220 - day + normal(random)),
    options,
  );
  assert.ok(Math.abs(model.predict({ date: dateOf(400) })) < 3);
});

test("a feature that drifts is not taken for a trend", async () => {
  let price = 0;
  const rows = generate(500, (random, day) => {
    price = 0.97 * price + normal(random);
    return { date: dateOf(day), price, y: 100 + 5 * price + normal(random) };
  });
  assert.ok((await errorAfter(rows, 440)) < 0.03);
});

const SLOPES = { north: 0.6, south: -0.4, east: 0 };
const shops = generate(330, (random, day) =>
  Object.entries(SLOPES).map(([shop, slope]) => ({
    date: dateOf(day),
    shop,
    y: 200 + slope * day + weekend(day) + 2 * normal(random),
  })),
).flat();

test("each series of a table has its own trend, whether a name or a number tells them apart", async () => {
  assert.ok((await errorAfter(shops, 870)) < 0.02);
  assert.ok(
    (await errorAfter(
      shops.map((row) => ({ ...row, shop: Object.keys(SLOPES).indexOf(row.shop) })),
      870,
    )) < 0.02,
  );
  const events = generate(1500, (random, i) => {
    const [day, shop] = [(i + random()) / 5, Object.keys(SLOPES)[Math.floor(3 * random())]];
    return { date: dateOf(day), shop, y: 200 + SLOPES[shop] * day + 2 * normal(random) };
  });
  assert.ok((await errorAfter(events, 1300)) < 0.02);
});

test("a forecast is the same however it is asked for, and its explanation adds up", async () => {
  const model = await trainBoostedTrees(shops, options);
  const future = [345, 500, 5000].flatMap((day) =>
    ["north", "south", "new", null].map((shop) => ({ date: dateOf(day), shop })),
  );
  const rows = [...future, { date: null, shop: "north" }];
  const expected = rows.map((row) => model.predict(row));
  assert.ok(expected.every(Number.isFinite) && expected[4] > expected[0] + 50);
  assert.deepEqual([...(await loadModel(model.save())).predictBatch(rows)], expected);
  assert.deepEqual([...(await predictTable(model, rows))], expected);
  rows.forEach((row, index) => {
    const { baseline, contributions } = model.explain(row);
    assertClose(baseline + sum(contributions.map(({ effect }) => effect)), expected[index], 1e-6);
  });
  const counted = await trainBoostedTrees(
    growing.map(({ y }, day) => ({ day, y })),
    { target: "y", time: "day" },
  );
  assertClose(
    (await importModel(await exportLightGbm(counted))).predict({ day: 500 }),
    counted.predict({ day: 500 }),
    1e-9,
  );
});

test("a classifier learns from the newest rows, though they are the ones held out", async () => {
  const rows = generate(1000, (random, day) => {
    const [kind, a] = [day >= 930 && day % 2 ? "new" : "old", random()];
    return { date: dateOf(day), kind, a, y: kind === "new" || a > 0.7 };
  });
  for (const train of [trainBoostedTrees, trainGam]) {
    assert.equal(
      (await train(rows, options)).predict({ date: dateOf(1001), kind: "new", a: 0.2 }),
      true,
      train.name,
    );
  }
});

test("splits look forward and never part a day, in any order of rows", async () => {
  const shuffled = shops.map((_, row) => shops[(row * 7) % shops.length]);
  const { train, test: held } = await splitRows(shuffled, { ...options, fraction: 0.1 });
  const days = (rows) => Array.from(rows, (row) => +shuffled[row].date);
  assert.ok(Math.max(...days(train)) < Math.min(...days(held)));
  assert.deepEqual([train.length, held.length], [891, 99]);

  const { predictions, folds, metrics } = await crossValidate(trainBoostedTrees, shuffled, {
    ...options,
    folds: 3,
  });
  assert.ok(shuffled.every(({ date }, row) => Number.isNaN(predictions[row]) === date < dateOf(165)));
  assert.ok(folds.length === 3 && metrics.r2 > 0.95);
  // A step in the last stretch cannot be known from the rows before it.
  const stepped = daily(200, (day, random) => (day < 180 ? 0 : 100) + normal(random));
  assert.ok((await crossValidate(trainForest, stepped, options)).folds[4].metrics.rmse > 90);
});

test("a time that is no feature only orders the folds", async () => {
  const rows = growing.map((row, day) => ({ ...row, weekend: weekend(day) }));
  for (const settings of [{ exclude: ["date"] }, { features: ["weekend"] }]) {
    const model = await trainBoostedTrees(rows, { ...options, ...settings });
    assert.deepEqual(
      model.features.map(({ name }) => name),
      ["weekend"],
    );
    assert.ok(model.report.history.at(-1)["validation.rmse"] > 70);
  }
});

test("a saved dataset keeps its times, and threads do not change a forecast", async () => {
  const dataset = await loadDataset((await prepareDataset(shops, options)).save());
  assertSameBytes(
    await trainBoostedTrees(dataset, { threads: 3 }),
    await trainBoostedTrees(shops, { ...options, threads: 2 }),
  );
});

test("a validation table is scored with the trend", async () => {
  const model = await trainBoostedTrees(growing.slice(0, 400), {
    ...options,
    validation: { table: growing.slice(400) },
  });
  const squares = growing.slice(400).map((row) => (model.predict(row) - row.y) ** 2);
  assertClose(
    model.report.history[model.report.bestIteration - 1]["validation.rmse"],
    Math.sqrt(sum(squares) / 60),
    1e-4,
  );
});

test("a time that is missing, constant, unknown or no date is refused", async () => {
  const changed = (change) => growing.map((row, day) => ({ ...row, a: day % 5, ...change(day) }));
  const train = (rows, more) => trainBoostedTrees(rows, { ...options, ...more });
  await refused(train(changed((day) => day === 9 && { date: null })), "INVALID_DATA", /row 9 is missing/, {
    column: "date",
    row: 9,
  });
  await refused(train(changed(() => ({ date: null }))), "INVALID_DATA", /missing/, { column: "date" });
  await refused(train(changed(() => ({ date: dateOf(0) }))), "INVALID_DATA", /same time/, { column: "date" });
  await refused(
    train(changed((day) => ({ date: day % 2 ? "am" : "pm" }))),
    "INVALID_OPTION",
    /dates or numbers/,
  );
  await refused(train(growing, { time: "dates" }), "INVALID_OPTION", /"time" names the column "dates"/);
  await refused(train(growing, { time: "y" }), "INVALID_OPTION", /"time".*target/);
  await refused(
    train(growing, { validation: { fraction: 0.2, take: "random" } }),
    "INVALID_OPTION",
    /"time"/,
  );
  await refused(train(shops, { group: "shop", task: "regression" }), "INVALID_DATA", /Leave out "group"/);
  await refused(
    crossValidate(trainGam, shops.slice(0, 12), options),
    "INVALID_OPTION",
    /only 4 different times/,
  );
});
