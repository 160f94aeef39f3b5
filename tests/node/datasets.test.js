import assert from "node:assert/strict";
import { test } from "node:test";
import { loadDataset, loadModel, prepareDataset, trainBoostedTrees, trainForest, trainGam } from "coppice";
import {
  assertSameBytes,
  generate,
  inBatches,
  QUICK,
  refused,
  shop,
  toColumns,
  toCsr,
  toDense,
  warningsOf,
  withTarget,
} from "../support/tables.js";

const rows = shop(600);
const target = { target: "y" };

test("every learner gives the same model from a dataset as from its table", async () => {
  const table = withTarget(rows, (y, i) => (i === 4 ? null : y > 3)).map((row, i) => ({ ...row, w: i % 3 }));
  const data = { ...target, weight: "w", bins: 40 };
  const dataset = await loadDataset(new Blob([(await prepareDataset(table, data)).save()]));
  assert.equal(dataset.rows, 399);
  assert.equal(dataset.bytes, dataset.save().length);
  for (const [train, options] of [
    [trainBoostedTrees, { ...QUICK, validation: { table } }],
    [trainForest, { trees: 4 }],
    [trainGam, { rounds: 5 }],
  ]) {
    const [model, expected] = [await train(dataset, options), await train(table, { ...data, ...options })];
    assertSameBytes(model, expected, train.name);
    assert.deepEqual(model.report.history, expected.report.history);
    assert.match(warningsOf(model, "MISSING_TARGET")[0].message, /^Row 4 is left out/);
  }
});

test("a ranking dataset keeps its queries, which may span batches", async () => {
  const table = withTarget(rows, (y) => Math.abs(Math.round(y))).map((row, i) => ({ ...row, query: i % 30 }));
  const data = { ...target, group: "query" };
  const dataset = await prepareDataset(inBatches(table, 70), data);
  assertSameBytes(
    await trainBoostedTrees(dataset, QUICK),
    await trainBoostedTrees(table, { ...data, ...QUICK }),
  );
});

test("a dataset owns its bytes", async () => {
  const bytes = (await prepareDataset(rows, target)).save();
  const dataset = await loadDataset(bytes);
  bytes.fill(0);
  dataset.save().fill(0);
  assertSameBytes(
    await trainBoostedTrees(dataset, QUICK),
    await trainBoostedTrees(rows, { ...target, ...QUICK }),
  );
});

test("exclusive columns share a bundle, and nearly exclusive ones do if conflicts are allowed", async () => {
  const hot = (overlap) =>
    toCsr(
      generate(4000, (random) => {
        const level = Math.floor(random() * 20);
        const cells = Array.from({ length: 20 }, (_, at) => [
          `is${at}`,
          Number(at === level || random() < overlap),
        ]);
        return { ...Object.fromEntries(cells), y: level };
      }),
    );
  const stored = async (table, bundle) => (await prepareDataset(table, { ...target, bundle })).columns;
  const [bundle, ...others] = await stored(hot(0));
  assert.deepEqual([bundle.features.toSorted(), others], [hot(0).names.slice(0, 20).sort(), []]);
  assert.equal((await stored(hot(0), false)).length, 20);
  assert.ok((await stored(hot(0.002), { maxConflictRate: 0.1 })).length < (await stored(hot(0.002))).length);
});

test("compact storage is smaller for sorted columns, and names a date's parts", async () => {
  const table = generate(20_000, (random, i) => ({
    day: new Date(Date.UTC(2024, 0, Math.ceil(i / 50))),
    y: i % 7,
    x: random(),
  }));
  const [auto, compact] = await Promise.all(
    ["auto", "compact"].map((storage) => prepareDataset(table, { ...target, storage, bundle: false })),
  );
  assert.ok(compact.bytes < auto.bytes);
  assert.deepEqual(
    compact.columns.flatMap(({ features }) => features),
    ["day", "day (month)", "day (weekday)", "day (hour)", "day (day)", "day (yearday)", "x"],
  );
});

test("a source may fill one buffer again and again, and the target may be given beside it", async () => {
  const whole = toDense(rows.map(({ size, age }) => ({ size, age })));
  const values = new Float64Array(200);
  function* batches() {
    for (let from = 0; from < whole.values.length; from += 200) {
      values.set(whole.values.subarray(from, from + 200));
      yield { ...whole, values, shape: [100, 2] };
    }
  }
  const beside = { target: rows.map(({ y }) => y), weight: rows.map((_, i) => i % 3) };
  assert.deepEqual(
    (await prepareDataset(batches, beside)).save(),
    (await prepareDataset(whole, beside)).save(),
  );
  await refused(prepareDataset(batches, { target: [...beside.target, 1] }), "INVALID_DATA", /601 values/);
  await refused(prepareDataset(batches, { target: beside.target.slice(1) }), "INVALID_DATA", /599 values/);
});

test("batches whose columns differ are refused, unless the features are listed", async () => {
  const two =
    (second, form = (batch) => batch) =>
    () =>
      [rows.slice(0, 300), rows.slice(300).map(second)].map((batch) => form(batch));
  const [lacking, extra] = [({ size, ...row }) => row, (row) => ({ ...row, more: 1 })];
  for (const form of [undefined, toColumns]) {
    await refused(prepareDataset(two(lacking, form), target), "INVALID_DATA", /from row 300 has no "size"/, {
      column: "size",
    });
    await refused(prepareDataset(two(extra, form), target), "INVALID_DATA", /from row 300 has "more"/, {
      column: "more",
    });
  }
  await refused(
    prepareDataset(
      two(({ y, ...row }) => row, toColumns),
      target,
    ),
    "INVALID_DATA",
    /has no "y"/,
    { column: "y" },
  );
  const listed = { ...target, features: ["size", "more"] };
  assert.deepEqual(
    (await prepareDataset(two(extra), listed)).save(),
    (await prepareDataset(two(extra)().flat(), listed)).save(),
  );
  const stray = two((row, i) => (i === 5 ? { ...row, size: "1..2" } : row));
  const typed = { ...target, types: { size: "number" } };
  await refused(prepareDataset(stray, typed), "INVALID_DATA", /"1..2"/, { column: "size", row: 305 });
});

test("batches that change between the two readings are refused", async () => {
  const numeric = rows.map(({ colour, ...row }) => row);
  const changing = (first, second, form) => {
    const readings = [first, second];
    return () => inBatches(readings.shift(), 100, form)();
  };
  const edit = (table, change) => table.with(250, { ...table[250], ...change });
  const sources = [
    changing(rows, rows.slice(1)),
    changing(rows, [...rows, rows[0]]),
    changing(rows, []),
    changing(rows, rows.toReversed()),
    ...[{ size: 0.5 }, { colour: "pink" }, { y: 0 }, { y: null }].map((change) =>
      changing(rows, edit(rows, change)),
    ),
    changing(
      ...[
        [0, 1, 3],
        [0, 2, 3],
      ].map((indptr) => [indptr]),
      ([indptr]) => ({
        format: "csr",
        indptr,
        indices: [0, 1, 2],
        values: [1, 1, 1],
        shape: [2, 3],
        names: ["a", "b", "y"],
      }),
    ),
    ...[toDense, toCsr].map((form) => changing(numeric, edit(numeric, { size: 0.5 }), form)),
  ];
  for (const source of sources)
    await refused(prepareDataset(source, target), "INVALID_DATA", /changed between the two readings/);
  await refused(prepareDataset(inBatches(rows, 100)(), target), "INVALID_DATA", /pass a function/);
  await refused(prepareDataset(inBatches([], 100), target), "INVALID_DATA", /no rows/);
  await refused(trainBoostedTrees(inBatches([{ x: 1, y: 1 }], 1), target), "INVALID_DATA", /prepareDataset/);
});

test("an error in the source of batches is passed on, and an abort does not wait for it", async () => {
  const failure = new Error("The disk is gone.");
  async function* failing() {
    yield rows;
    throw failure;
  }
  await assert.rejects(prepareDataset(failing, target), failure);
  const stop = new AbortController();
  async function* stalled() {
    yield rows;
    stop.abort(failure);
    await new Promise(() => {});
  }
  await assert.rejects(prepareDataset(stalled, { ...target, signal: stop.signal }), failure);
  assert.equal((await prepareDataset(rows, target)).rows, 600);
});

test("a damaged dataset file, or another kind of file, is refused", async () => {
  const bytes = (await prepareDataset(rows, target)).save();
  const middle = bytes.length >> 1;
  for (const damaged of [
    bytes.slice(0, middle),
    bytes.with(middle, bytes[middle] ^ 1),
    new Uint8Array(0),
    new Uint8Array(100),
  ]) {
    await refused(loadDataset(damaged), "INVALID_DATA", /dataset/);
  }
  await refused(
    loadDataset((await trainBoostedTrees(rows, { ...target, ...QUICK })).save()),
    "INVALID_DATA",
    /dataset/,
  );
  await refused(loadModel(bytes), "INVALID_MODEL", /dataset/);
});

test("options that do not suit a dataset are refused", async () => {
  const dataset = await prepareDataset(
    withTarget(rows, (y) => y - 3),
    target,
  );
  await refused(trainBoostedTrees(dataset, { bins: 15 }), "INVALID_OPTION", /"bins" to prepareDataset/);
  await refused(trainBoostedTrees(dataset, { loss: "log" }), "INVALID_OPTION", /is for classification/);
  await refused(trainBoostedTrees(dataset, { loss: "poisson" }), "INVALID_DATA", /negative/, { column: "y" });
});

test("constant columns share one stored column, also once saved", async () => {
  const table = rows.map((row) => ({ zero: 0, ...row, seven: 7, same: "a" }));
  const dataset = await loadDataset((await prepareDataset(table, target)).save());
  assert.deepEqual(dataset.columns[0].features, ["zero", "seven", "same"]);
  assertSameBytes(
    await trainBoostedTrees(dataset, QUICK),
    await trainBoostedTrees(table, { ...target, ...QUICK, bundle: false }),
  );
});

test("late batches that change a column's type or spelling give the model of the whole table", async () => {
  const late = {
    code: (i) => (i < 300 ? i % 7 : `c${i % 7}`),
    amount: (i) => (i < 500 ? `1.${100 + i}` : `${i},5`),
    day: (i) => `${i < 500 ? 1 + (i % 12) : 20}/${1 + (i % 5)}/2024`,
  };
  for (const [name, cell] of Object.entries(late)) {
    const table = rows.map((row, i) => ({ ...row, [name]: cell(i) }));
    const dataset = await prepareDataset(inBatches(table, 100), target);
    assertSameBytes(
      await trainBoostedTrees(dataset, QUICK),
      await trainBoostedTrees(table, { ...target, ...QUICK }),
      name,
    );
  }
});
