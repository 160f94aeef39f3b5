import assert from "node:assert/strict";
import { test } from "node:test";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import { loadDataset, prepareDataset, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import {
  assertSameBytes,
  generate,
  inBatches,
  pick,
  QUICK,
  refused,
  shop,
  toColumns,
  toCsr,
  toDense,
  treesOf,
  typesOf,
} from "../support/tables.js";

const options = { target: "y", ...QUICK };

/** Float32 holds every value exactly. Three of the columns are one-hot, and one is seldom set. */
const numbers = generate(12_000, (random) => {
  const [a, b, level] = [Math.fround(random() - 0.3), Math.floor(random() * 9), pick(random, [0, 1, 2])];
  const rare = random() < 0.02 ? Math.ceil(random() * 5) : 0;
  const hot = { p: Number(level === 0), q: Number(level === 1), r: Number(level === 2) };
  return {
    a,
    y: Math.fround(3 * a + b / 4 + level + rare + random()),
    b: random() < 0.1 ? null : b,
    ...hot,
    rare,
  };
});

test("numbers give the same model from every form of table", async () => {
  const expected = await trainBoostedTrees(numbers, options);
  const columns = toColumns(numbers);
  const forms = {
    columns,
    "typed columns": {
      ...columns,
      a: Float32Array.from(columns.a),
      p: Uint8Array.from(columns.p),
      rare: BigInt64Array.from(columns.rare, BigInt),
    },
    "dense float64": toDense(numbers),
    "dense float32": toDense(numbers, Float32Array),
    "dense plain": toDense(numbers, Array),
    csr: toCsr(numbers),
    "apache-arrow": arrow.tableFromArrays(columns),
    flechette: flechette.tableFromArrays(columns, {
      maxBatchRows: 1000,
      types: { a: flechette.float64(), y: flechette.float64() },
    }),
  };
  const predictions = expected.predictBatch(numbers);
  for (const [name, table] of Object.entries(forms)) {
    assertSameBytes(await trainBoostedTrees(table, options), expected, name);
    assert.deepEqual(expected.predictBatch(table), predictions, name);
  }
  for (const setting of [{ storage: "compact" }, { bundle: false }, { storage: "compact", bundle: false }]) {
    const model = await trainBoostedTrees(forms.csr, { ...options, ...setting });
    assertSameBytes(model, expected, JSON.stringify(setting));
  }
  for (const form of [toDense, toCsr]) {
    const dataset = await prepareDataset(inBatches(numbers, 777, form), { target: "y" });
    assertSameBytes(await trainBoostedTrees(dataset, QUICK), expected, `batches by ${form.name}`);
  }
});

const WORDS = "late refund broken parcel thanks lovely quick wrong size again never great".split(" ");

const tickets = (count) =>
  generate(count, (random, row) => {
    const body = Array.from({ length: 6 }, () => pick(random, WORDS)).join(" ");
    const opened = new Date(Date.UTC(2024, 0, 1) + Math.floor(random() * 8000) * 3_600_000);
    const [plan, member] = [pick(random, ["free", "family", "team", null]), random() < 0.5];
    const closed = row < count / 3 ? null : new Date(opened.getTime() + 86_400_000);
    const spent = row < count / 2 ? null : Math.round(random() * 400) / 4;
    const y =
      body.includes("refund") +
      (plan === "team") +
      (opened.getUTCDay() === 0) +
      member +
      spent / 50 +
      random();
    return { ticket: `T-${row}`, body, opened, closed, plan, member, spent, y };
  });

test("a mixed table gives the same model from rows, columns, Arrow, strings, batches and a saved dataset", async () => {
  const rows = tickets(11_000);
  const expected = await trainBoostedTrees(rows, options);
  assert.deepEqual(typesOf(expected), {
    body: "text",
    opened: "date",
    closed: "date",
    plan: "category",
    member: "category",
    spent: "number",
  });
  const columns = toColumns(rows);
  const arrowBytes = flechette.tableToIPC(flechette.tableFromArrays(columns, { maxBatchRows: 4000 }), {
    format: "stream",
  });
  const forms = {
    columns,
    strings: {
      ...columns,
      opened: columns.opened.map((date) => date.toISOString()),
      spent: columns.spent.map((value) => `${value ?? ""}`),
    },
    "apache-arrow": arrow.tableFromIPC(arrowBytes),
    flechette: flechette.tableFromIPC(arrowBytes),
  };
  for (const [name, table] of Object.entries(forms))
    assertSameBytes(await trainBoostedTrees(table, options), expected, name);
  const dataset = await prepareDataset(inBatches(rows, 333, toColumns), { target: "y" });
  assertSameBytes(await trainBoostedTrees(dataset, QUICK), expected, "batches");
  assertSameBytes(
    await trainBoostedTrees(await loadDataset(dataset.save()), QUICK),
    expected,
    "a saved dataset",
  );
});

test("a category gives the same model in memory as in batches, with few different cells or very many", async () => {
  const common = ["a", "b", 7, "7", true, null, " ", new Date(0), 3n];
  for (const rareShare of [0.01, 0.7]) {
    const rows = generate(120_000, (random) => {
      const place = Math.floor(random() * common.length);
      const level = random() < rareShare ? `rare ${random()}` : common[place];
      return { level, w: Math.floor(random() * 20), y: random() < 0.02 ? null : place + random() };
    });
    const reading = { target: "y", weight: "w", types: { level: "category" } };
    const dataset = await prepareDataset(inBatches(rows, 50_000), reading);
    const model = await trainBoostedTrees(rows, { ...reading, ...QUICK });
    assertSameBytes(model, await trainBoostedTrees(dataset, QUICK), `${rareShare} rare`);
    assert.ok(model.predict({ level: true }) > model.predict({ level: "a" }));
  }
});

test("batches of a single row give the same model", async () => {
  const rows = tickets(150);
  const dataset = await prepareDataset(inBatches(rows, 1), { target: "y" });
  assertSameBytes(await trainBoostedTrees(dataset, QUICK), await trainBoostedTrees(rows, options));
});

test("a frame trains as the rows that it was written from, and its types are honoured", async () => {
  const rows = shop(300);
  const text = ["size,age,colour,y", ...rows.map((row) => Object.values(row).join(","))].join("\n");
  assertSameBytes(
    await trainBoostedTrees(await readCsv(text), options),
    await trainBoostedTrees(rows, options),
  );
  const typed = await trainBoostedTrees(await readCsv(text, { types: { age: "category" } }), options);
  assert.equal(typesOf(typed).age, "category");
});

test("Arrow's timestamps, dates, decimals, 64-bit integers and dictionaries read as their values", async () => {
  const rows = generate(400, (random) => {
    const step = Math.floor(random() * 40);
    const sometimes = (value) => (random() < 0.1 ? null : value);
    const time = () => sometimes(new Date(Date.UTC(2020, 0, 1) + Math.floor(random() * 1e7) * 1000));
    const day = sometimes(new Date(Date.UTC(2020, 0, Math.ceil(random() * 300))));
    const [price, big] = [sometimes((step - 20) / 4), sometimes(2n ** 60n + BigInt(step) * 4096n)];
    return {
      s: time(),
      ms: time(),
      us: time(),
      ns: time(),
      day,
      price,
      big,
      code: sometimes(step % 5),
      y: random(),
    };
  });
  const types = {
    ...Object.fromEntries(["s", "ms", "us", "ns"].map((name, unit) => [name, flechette.timestamp(unit)])),
    day: flechette.dateDay(),
    price: flechette.decimal(12, 2),
    big: flechette.int64(),
    code: flechette.dictionary(flechette.int32()),
  };
  const bytes = flechette.tableToIPC(
    flechette.tableFromArrays(toColumns(rows), { types, maxBatchRows: 150 }),
    { format: "stream" },
  );
  const deep = { ...options, leaves: 40, minLeafRows: 2 };
  const expected = await trainBoostedTrees(rows, { ...deep, types: { code: "category" } });
  assert.ok(expected.importance().every(({ splits }) => splits > 0));
  const raw = { useBigInt: true, useDate: true, useDecimalInt: true, useBigIntTimestamp: true };
  for (const table of [
    arrow.tableFromIPC(bytes),
    flechette.tableFromIPC(bytes),
    flechette.tableFromIPC(bytes, raw),
  ]) {
    assertSameBytes(await trainBoostedTrees(table, deep), expected);
  }
  assert.deepEqual(
    expected.predictBatch(arrow.tableFromIPC(bytes).slice(37, 333)),
    expected.predictBatch(rows.slice(37, 333)),
  );
});

test("unnamed columns are f0, f1 and so on, and are matched by place", async () => {
  const rows = numbers.slice(0, 500);
  const arrays = rows.map(({ a, b }) => [a, b]);
  const target = rows.map(({ y }) => y);
  const model = await trainBoostedTrees(arrays, { ...QUICK, target });
  assert.deepEqual(typesOf(model), { f0: "number", f1: "number" });
  const dense = { format: "dense", values: arrays.flat(), shape: [500, 2] };
  assertSameBytes(await trainBoostedTrees(dense, { ...QUICK, target }), model);
  assert.deepEqual(
    [...model.predictBatch(dense)],
    arrays.map((row) => model.predict(row)),
  );
  assert.throws(() => model.predictBatch({ format: "dense", values: [1, 2, 3], shape: [1, 3] }), /3 columns/);

  const withTarget = { format: "dense", values: rows.flatMap(({ a, b, y }) => [y, a, b]), shape: [500, 3] };
  const inner = await trainBoostedTrees(withTarget, { ...QUICK, target: "f0" });
  assert.deepEqual(inner.predictBatch(withTarget), model.predictBatch(dense));
});

test("a matrix gives a category by its level if that is a number, and otherwise by its code", async () => {
  const rows = generate(300, (random) => ({ shelf: pick(random, [0, 7, 30]), noise: random() })).map(
    (row) => ({ ...row, y: (row.shelf === 7) + row.noise }),
  );
  const typed = { ...options, types: { shelf: "category" } };
  const model = await trainBoostedTrees(rows, typed);
  for (const table of [toDense(rows), toCsr(rows)]) {
    assert.deepEqual(treesOf(await trainBoostedTrees(table, typed)), treesOf(model));
    assert.deepEqual(model.predictBatch(table), model.predictBatch(rows));
  }
  const labelled = await trainBoostedTrees(shop(300), options);
  const { categories } = labelled.features[2];
  const coded = shop(50).map((row) => ({ ...row, colour: categories.indexOf(row.colour) }));
  assert.deepEqual(labelled.predictBatch(toDense(coded)), labelled.predictBatch(shop(50)));
});

test("a table of very many columns trains as its matrix does", async () => {
  const rows = generate(200, (random) => {
    const row = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`c${index}`, random()]));
    return { ...row, y: row.c3 + row.c149 };
  });
  assertSameBytes(await trainBoostedTrees(rows, options), await trainBoostedTrees(toDense(rows), options));
});

test("the caller's arrays are neither changed nor detached", async () => {
  const rows = numbers.slice(0, 200);
  const sparse = toCsr(rows);
  const csr = {
    ...sparse,
    indptr: Uint32Array.from(sparse.indptr),
    indices: Uint32Array.from(sparse.indices),
    values: Float64Array.from(sparse.values),
  };
  const given = {
    tables: [toDense(rows, Float32Array), csr, { a: Float64Array.from(rows, ({ a }) => a) }],
    target: Float64Array.from(rows, ({ y }) => y),
    weight: Float64Array.from(rows, ({ p }) => 1 + p),
  };
  const before = structuredClone(given);
  for (const table of given.tables)
    await trainBoostedTrees(table, { ...QUICK, target: given.target, weight: given.weight });
  assert.deepEqual(given, before);
});

test("what is no table, or a malformed one, is refused with the cause, and the next job works", async () => {
  const csr = { format: "csr", indptr: [0, 1, 3], indices: [0, 0, 1], values: [1, 2, 3], shape: [2, 2] };
  const cases = [
    [[], /empty/],
    [{ x: [] }, /empty/],
    [null, /array of rows/],
    ["x,y\n1,2", /array of rows/],
    [Promise.resolve([]), /await/],
    [{ x: 1 }, /"x" must be an array/],
    [{ x: [1, 2], z: [1] }, /"z" has 1 values and "x" has 2/, { column: "z" }],
    [[{ x: 1 }, null], /Row 1/, { row: 1 }],
    [[[1, 2], [3]], /Row 1 must be an array of 2/, { row: 1 }],
    [[{ x: { nested: 1 } }, { x: 2 }], /"x".*an object/, { column: "x", row: 0 }],
    [{ format: "dense", values: [1, 2, 3], shape: [2, 2] }, /2 x 2, with 3 values/],
    [{ format: "dense", values: [1, 2, "3", 4], shape: [2, 2] }, /row 1 holds "3"/, { row: 1 }],
    [{ ...csr, names: ["a", "a"] }, /two columns named "a"/],
    [{ ...csr, indptr: [0, 4, 3] }, /indptr goes from 4 to 3/],
    [{ ...csr, indptr: [0, 1, 2] }, /indptr must run from 0 to/],
    [{ ...csr, indptr: [0, 3] }, /indptr must have 3/],
    [{ ...csr, indices: [0, 0, 2] }, /index 2, out of range/, { row: 1 }],
    [{ ...csr, indices: [-1, 0, 1] }, /index -1, out of range/, { row: 0 }],
    [{ ...csr, indices: [0, 1, 1] }, /index 1 twice/, { row: 1 }],
  ];
  for (const [table, message, place] of cases)
    await refused(trainBoostedTrees(table, { target: [0, 1] }), "INVALID_DATA", message, place);
  assert.deepEqual((await trainBoostedTrees(csr, { ...QUICK, target: [0, 1] })).classes, [0, 1]);
});

test("a table past a limit, or too large for memory, is refused before it is read", async () => {
  const unread = (length) => ({
    length,
    get 0() {
      throw new Error("The table was read.");
    },
  });
  const dense = (rows, width) => ({ format: "dense", values: unread(rows * width), shape: [rows, width] });
  await refused(trainBoostedTrees(dense(2e8, 2), { target: "f0" }), "LIMIT_EXCEEDED", /200000000 rows/);
  await refused(trainBoostedTrees(dense(2, 1e9), { target: "f0" }), "LIMIT_EXCEEDED", /1000000000 columns/);
  await refused(
    trainBoostedTrees(dense(5e7, 1000), { target: "f0" }),
    "OUT_OF_MEMORY",
    /\d+ MB.*fewer rows/s,
  );
});
