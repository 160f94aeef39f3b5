// A model reads every input as it read its training data.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import {
  crossValidate,
  evaluate,
  loadModel,
  predictTable,
  prepareDataset,
  trainBoostedTrees,
  trainTopics,
} from "coppice";
import { readCsv } from "coppice/csv";
import { importModel } from "coppice/interop";
import { lightGbmStump } from "../support/stumps.js";
import {
  assertClose,
  assertSameBytes,
  csvOf,
  generate,
  QUICK,
  refused,
  SHARP,
  shop,
  toColumns,
  typesOf,
} from "../support/tables.js";

/** A saved model that gives 100 for the first of `cells`, and 0 for the others. */
async function modelOf(cells, options, separator) {
  const rows = generate(120, (_, i) => ({ x: cells[i % cells.length], y: i % cells.length ? 0 : 100 }));
  const frame = await readCsv(csvOf(rows, separator), options);
  return loadModel((await trainBoostedTrees(frame, { ...SHARP, task: "regression" })).save());
}

/** What a model makes of one cell as a file, as that file's row and as an object. They must agree. */
async function score(model, x) {
  const frame = await readCsv(csvOf([{ x, other: "k" }]));
  const answers = [
    model.predictBatch(frame)[0],
    model.predict(frame.at(0)),
    model.predictBatch([...frame])[0],
    model.predict({ x }),
  ];
  assert.equal(new Set(answers).size, 1, `${x}: ${answers}`);
  return Math.abs(Math.round(answers[0]));
}

test("a level that a small file would read otherwise is read as in training", async () => {
  const cases = [
    [["401.10", "V45.81", "E11.9"], "401.10"],
    [["WAHR", "FALSCH"], "WAHR"],
    [["NA", "DE", "FR", ""], "NA"],
    [["Köln", "Ulm", "Bonn"], "Köln".normalize("NFD")],
    [["007", "12", "x", "y"], "007"],
  ];
  for (const [cells, cell] of cases) assert.equal(await score(await modelOf(cells), cell), 100, cell);
  const codes = await modelOf(cases[0][0]);
  assertClose(codes.predict({ x: 401.1 }), 100, 0.01);
  assert.equal(codes.check({ x: ["401.1"] })[0].code, "UNSEEN_LEVELS");
});

test("numbers and dates are read by the model's spelling, after the reader's options", async () => {
  const german = await modelOf(["8.500", "12,5", "7,25", "-999"], { decimal: ",", missing: ["-999"] }, ";");
  assert.deepEqual([await score(german, "8.500"), await score(german, "39.5")], [100, 0]);
  assert.equal(german.check({ x: new Float64Array(9).fill(-999) })[0].code, "MORE_MISSING");
  assertClose(german.predictBatch(await readCsv("x\n8.500", { decimal: "." }))[0], 0, 0.01);

  const dollars = await modelOf(["$1,100.50", "$5.00", "$20.00"]);
  assert.equal(await score(dollars, "$1,100.50"), 100);
  assert.throws(() => dollars.predictBatch({ x: ["$5", "€5"] }), {
    code: "INVALID_DATA",
    column: "x",
    row: 1,
  });

  const british = await modelOf(["03/04/2024", "04/03/2024", "25/01/2024"]);
  const small = "x,k\n03/04/2024,a";
  await assert.rejects(readCsv(small), { code: "INVALID_DATA", option: "dateOrder" });
  const fileScore = async (options) =>
    Math.abs(Math.round(british.predictBatch(await readCsv(small, options))[0]));
  assert.deepEqual(
    [await fileScore({ like: british }), await fileScore({ like: british, dateOrder: "mdy" })],
    [100, 0],
  );
  assert.equal(british.predict({ x: 20240403 }), british.predict({ x: "03/04/2024" }));
  assert.throws(() => british.predict({ x: 45_385 }), { code: "INVALID_DATA", column: "x" });
});

test("a wrong cell is missing only where training had one of its kind", async () => {
  const prices = generate(30, (_, i) => `${i}.5`);
  const model = await modelOf(["POA", ...prices]);
  assert.deepEqual([await score(model, "POA"), await score(model, "sold")], [100, 100]);
  assert.throws(() => model.predict({ x: "12..5" }), { code: "INVALID_DATA", column: "x" });
  const frame = await readCsv("x\n1\n2\nPOA\n4");
  const clean = await modelOf(prices);
  assert.throws(() => clean.predictBatch(frame), { column: "x", row: 2, message: /"POA"/ });
  const rows = shop(100).map((row, i) => ({ ...row, size: i === 9 ? "1..2" : row.size }));
  assert.ok(
    (await crossValidate(trainBoostedTrees, rows, { ...QUICK, target: "y", folds: 2 })).metrics.r2 > 0,
  );
});

test("a cell that the caller changes in a frame's row or column is read as changed", async () => {
  const model = await modelOf(["401.10", "V45.81", "E11.9"]);
  const frame = await readCsv("x\n401.10\n401.10");
  assertClose(model.predict(Object.assign(frame.at(0), { x: "E11.9" })), 0, 0.01);
  const numbers = await modelOf(["9", "1", "2"]);
  frame.column("x")[1] = 1;
  assert.deepEqual(
    Array.from(numbers.predictBatch(frame.take([0, 1])), (y) => y > 50),
    [true, false],
  );
});

test("the target, a validation table and a continued model go through the record", async () => {
  const rows = generate(90, (_, i) => ({
    x: ["401.10", "V45.81", "E11.9"][i % 3],
    y: ["8.500", "1,5", "2,5"][i % 3],
  }));
  const frame = await readCsv(csvOf(rows, ";"));
  const small = await readCsv("x,y\n401.10,8.500\n401.10,8.500");
  const model = await trainBoostedTrees(frame, { ...SHARP, validation: { table: small } });
  assert.ok((await evaluate(model, small)).metrics.rmse < 1);
  assert.ok(Object.values(model.report.history.at(-1)).every((value) => value < 100));
  assert.deepEqual(
    await predictTable(model, small),
    model.predictBatch(rows.slice(0, 4).filter((_, i) => i % 3 === 0)),
  );
  const more = await trainBoostedTrees(small, { target: "y", continueFrom: model, rounds: 1 });
  assert.deepEqual(more.features, model.features);
  assertClose(more.predict({ x: "401.10" }), 8500, 0.01);
});

test("a file's true and false are booleans, also as the target", async () => {
  const frame = await readCsv(
    csvOf(
      generate(60, (_, x) => ({ x, y: x > 30 ? "WAHR" : "FALSCH" })),
      ";",
    ),
  );
  const model = await trainBoostedTrees(frame, SHARP);
  assert.deepEqual([model.classes, model.predict({ x: 3 })], [[false, true], false]);
  assert.equal((await evaluate(model, await readCsv("x,y\n50,WAHR"))).metrics.accuracy, 1);
});

test("the same cells give the same types as rows and as a file", async () => {
  const rows = generate(10_400, (_, i) => ({
    grade: i > 10_100 && i % 9 === 0 ? "other" : `${9 + (i % 4)}`,
    count: i === 3 ? "05" : `${i % 500}`,
    month: `${1749 + (i % 200)}-0${1 + (i % 9)}`,
    card: `949999999999999${i % 7}`,
    price: i % 12 ? `${i % 90}.5` : "POA",
    at: `${i % 24}:30`,
    y: i % 13,
  }));
  const model = await trainBoostedTrees(rows, { ...QUICK, target: "y" });
  assert.equal(Object.values(typesOf(model)).join(), "category,number,date,category,number,time");
  const frame = await readCsv(csvOf(rows));
  for (const table of [frame, [...frame]])
    assertSameBytes(await trainBoostedTrees(table, { ...QUICK, target: "y" }), model);
});

test("an imported model matches raw cells and names as its library does", async () => {
  const withLabels = (labels) =>
    importModel(
      `${lightGbmStump({ threshold: 0, decision: 1 })}pandas_categorical:${JSON.stringify([labels])}\n`
        .replace("num_cat=0", "num_cat=1\ncat_boundaries=0 1\ncat_threshold=1")
        .replace("[0:1]", "0:1"),
    );
  for (const [label, cell = label] of [["True"], [" Private"], ["NA"], ["?"], [true, "True"], [3, "3.0"]]) {
    const model = await withLabels([label, "other"]);
    assert.deepEqual([await score(model, cell), await score(model, "other")], [1, 2], cell);
  }
  const model = await importModel(lightGbmStump().replace("names=x", "names=is_member"));
  const frame = await readCsv("is member\nFalse\nTrue");
  assert.deepEqual([[...model.predictBatch(frame)], model.predict(frame.at(1))], [[1, 2], 2]);
});

test("a row as wide as an unnamed training table is read as that was", async () => {
  const rows = generate(200, (random) => [random(), random(), random()]);
  const target = rows.map(([a, b]) => 5 * a + b);
  for (const choice of [{ features: ["f1", "f0"] }, { features: ["f2", "f1", "f0"] }, { exclude: ["f2"] }]) {
    const model = await loadModel((await trainBoostedTrees(rows, { ...SHARP, target, ...choice })).save());
    assert.ok((await evaluate(model, rows, { target })).metrics.r2 > 0.99);
    assert.deepEqual(
      rows.map((row) => model.predict(row)),
      [...model.predictBatch(rows)],
    );
  }
});

test("an Arrow column gives its values, and a role that is one of the columns is no feature", async () => {
  const columns = toColumns(shop(200).map(({ size, y }, i) => ({ size, w: 1 + (i % 3), y })));
  const expected = await trainBoostedTrees(columns, { ...QUICK, target: "y", weight: "w" });
  const frame = await readCsv(csvOf(shop(200).map(({ size, y }, i) => ({ size, w: 1 + (i % 3), y }))));
  const tables = [
    [columns, (name) => columns[name]],
    [frame, (name) => frame.column(name)],
  ];
  const texts = ["red fish", "blue fish", "red boat"];
  for (const library of [arrow, flechette]) {
    const table = library.tableFromArrays(columns);
    const vectors = Object.fromEntries(["size", "w", "y"].map((name) => [name, table.getChild(name)]));
    tables.push([table, (name) => table.getChild(name)], [vectors, (name) => vectors[name]]);
    const corpus = library.tableFromArrays({ texts }).getChild("texts");
    const options = { topics: 2, iterations: 2 };
    assertSameBytes(await trainTopics(corpus, options), await trainTopics(texts, options));
  }
  for (const [table, column] of tables) {
    assertSameBytes(
      await trainBoostedTrees(table, { ...QUICK, target: column("y"), weight: column("w") }),
      expected,
    );
  }
});

test("one null in training does not excuse an absent or misspelt column", async () => {
  const rows = generate(50, (_, i) => ({ unit_price: i === 3 ? null : i, n: i % 2, y: i }));
  const model = await trainBoostedTrees(rows, SHARP);
  const absent = { code: "INVALID_DATA", column: "unit_price" };
  for (const table of [
    { Unit_price: [1], n: [1] },
    { n: [1] },
    [{ n: 1 }],
    [rows[0], { unitPrice: 1, n: 1 }],
  ]) {
    assert.throws(() => model.predictBatch(table), absent);
    assert.ok(model.predictBatch(table, { allowAbsent: true }).every(Number.isFinite));
  }
  assert.throws(() => model.predict({ unitPrice: 1, n: 1 }), absent);
  assert.equal(model.predict({ n: 1 }), model.predict(rows[3]));
});

test("objects that each have a key of their own are read by those keys", async () => {
  const rows = generate(300, (_, i) => ({ [`k${i % 100}`]: 1, y: i % 100 === 90 ? 50 : 0 }));
  const model = await trainBoostedTrees(rows, { ...SHARP, task: "regression" });
  assert.deepEqual(
    Array.from(model.predictBatch(rows), (y) => y > 25),
    rows.map(({ y }) => y > 25),
  );
});

test("check counts what training did not see, and evaluate reports it", async () => {
  const rows = shop(300);
  const model = await loadModel((await trainBoostedTrees(rows, { ...QUICK, target: "y" })).save());
  assert.deepEqual(model.check(rows), []);
  const later = rows.map((row, i) => ({
    ...row,
    size: i === 7 ? 1e6 : row.size,
    age: i % 2 ? null : row.age,
    colour: i % 100 === 5 ? "pink" : row.colour,
  }));
  const warnings = model.check(later);
  assert.deepEqual(
    warnings.map(({ code, column }) => [code, column]),
    [
      ["OUT_OF_RANGE", "size"],
      ["MORE_MISSING", "age"],
      ["UNSEEN_LEVELS", "colour"],
    ],
  );
  assert.match(warnings[2].message, /3 of 300 rows.*row 5/);
  assert.deepEqual((await evaluate(model, later)).warnings, warnings);
});

test("an error names the option that is at fault", async () => {
  const wrong = [
    { bins: 1 },
    { binz: 3 },
    { exclude: ["nope"] },
    { types: { size: "big" } },
    { quantile: 0.5 },
    { monotone: { colour: 1 } },
    { target: "nope" },
  ];
  for (const options of wrong) {
    const [option] = Object.keys(options);
    await assert.rejects(trainBoostedTrees(shop(30), { target: "y", ...options }), {
      code: "INVALID_OPTION",
      option,
    });
  }
  await assert.rejects(readCsv("a\n1", { like: {} }), { option: "like" });
});

test("like gives a small file the model's types and header, and spares its other columns", async () => {
  const model = await modelOf(["1.125", "2.5", "3.75"]);
  const frame = await readCsv("x;born;2024\n1.125;03/04/1980;5", { like: model });
  assert.deepEqual(frame.at(0), { x: 1.125, born: "03/04/1980", 2024: 5 });
  const codes = await readCsv("x\n401.10", { like: await modelOf(["401.10", "V45.81", "E11.9"]) });
  assert.deepEqual(codes.column("x"), ["401.10"]);
});

test("batches that were read as files of their own are read alike", async () => {
  const files = ["code,n,y\nV45.81,1,1\nE11.9,2,2", "code,n,y\n401.10,1..2,3\n401.10,4,4\n401.10,5,5"];
  const frames = await Promise.all(files.map((file) => readCsv(file)));
  const model = await trainBoostedTrees(await prepareDataset(() => frames, { target: "y" }), QUICK);
  assert.deepEqual(model.features[0].categories, ["401.10", "E11.9", "V45.81"]);
});

test("an option that the engine refuses is named by the error", async () => {
  const rows = generate(40, (_, row) => ({ x: row, y: row / 2 }));
  await refused(trainBoostedTrees(rows, { ...SHARP, maxBytes: 20 }), "INVALID_OPTION", /too small/, {
    option: "maxBytes",
  });
});
