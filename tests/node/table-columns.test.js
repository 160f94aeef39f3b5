import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, trainBoostedTrees } from "coppice";
import { loadModel } from "coppice/predict";
import {
  assertClose,
  assertSameBytes,
  generate,
  pick,
  QUICK,
  readVega,
  refused,
  SHARP,
  shop,
  treesOf,
  typesOf,
  warningsOf,
} from "../support/tables.js";

const options = { target: "y", ...QUICK };

const withColumn = (rows, name, cell) => rows.map((row, index) => ({ ...row, [name]: cell(index, row) }));

test("types are inferred from the values", async () => {
  const columns = {
    amount: [(i) => ` ${i * 1.5}`, "number"],
    big: [(i) => BigInt(i % 30), "number"],
    postcode: [(i) => ["02134", "10001", "94110"][i % 3], "category"],
    flag: [(i) => i % 2 === 0, "category"],
    day: [(i) => `2024-03-${10 + (i % 20)}`, "date"],
    moment: [(i) => new Date(1.7e12 + i * 1e7), "date"],
    children: [(i) => [0, 1, 2, "3+"][i % 4], "category"],
    city: [(i) => ["New York", "San Jose", "Los Angeles"][i % 3], "category"],
    note: [(i) => `call back about order ${i} next week`, "text"],
  };
  const rows = Object.entries(columns).reduce(
    (table, [name, [cell]]) => withColumn(table, name, cell),
    shop(200),
  );
  const model = await trainBoostedTrees(rows, { ...options, features: Object.keys(columns) });
  assert.deepEqual(
    model.features.map(({ name, type }) => [name, type]),
    Object.entries(columns).map(([name, [, type]]) => [name, type]),
  );
  assert.deepEqual(model.features[2].categories, ["02134", "10001", "94110"]);
  assert.deepEqual(model.features[3].categories, [false, true]);
  assert.equal(warningsOf(model, "MIXED_COLUMN")[0].column, "children");
});

test("film titles, some of which are numbers, are text", async () => {
  const model = await trainBoostedTrees(readVega("movies.json"), { ...QUICK, target: "IMDB Rating" });
  const types = typesOf(model);
  assert.deepEqual([types.Title, types["Major Genre"], types["US Gross"]], ["text", "category", "number"]);
  assert.equal(warningsOf(model, "MISSING_TARGET").length, 1);
});

test("a stray cell among numbers or dates is missing and named, wherever it is", async () => {
  const forms = [(i) => i / 7, (i) => `${i / 7}`, (i) => new Date(1.7e12 + i * 1e6).toISOString()];
  for (const form of forms) {
    for (const row of [0, 10_900]) {
      const withCell = (cell) => withColumn(shop(11_000), "price", (i) => (i === row ? cell : form(i)));
      const model = await trainBoostedTrees(withCell("12..5"), options);
      const [warning] = warningsOf(model, "STRAY_VALUES");
      assert.deepEqual([warning.column, warning.row], ["price", row]);
      assert.match(warning.message, /"12\.\.5"/);
      assert.deepEqual(treesOf(model), treesOf(await trainBoostedTrees(withCell(null), options)));
    }
  }
  const marked = withColumn(shop(300), "price", (i) => (i % 3 === 1 ? "NA" : `${i}`));
  assert.equal(typesOf(await trainBoostedTrees(marked, options)).price, "number");
  assert.equal(
    typesOf(await trainBoostedTrees(marked, { ...options, types: { price: "category" } })).price,
    "category",
  );
});

test("null, undefined, NaN and empty text are missing, and 0 is not", async () => {
  const train = (missing) =>
    trainBoostedTrees(
      generate(
        300,
        (_, i) =>
          [
            { x: missing, y: 10 },
            { x: 0, y: -10 },
            { x: i, y: 0 },
          ][i % 3],
      ),
      SHARP,
    );
  const model = await train(null);
  for (const missing of [null, undefined, Number.NaN, ""]) {
    assertSameBytes(await train(missing), model);
    assertClose(model.predict({ x: missing }), 10, 0.01);
  }
  assertClose(model.predict({ x: 0 }), -10, 0.01);
});

test("rows may differ in their keys, and a key that was never absent must be given", async () => {
  const rows = shop(300).map(({ age, ...row }, index) => (index < 5 || age === null ? row : { ...row, age }));
  const model = await trainBoostedTrees(rows, options);
  assert.deepEqual(Object.keys(typesOf(model)), ["size", "colour", "age"]);
  assert.deepEqual(
    [...model.predictBatch([{ size: 1, colour: "red" }])],
    [model.predict({ size: 1, colour: "red", age: null })],
  );
  const misspelt = [rows[0], { size: 1, color: "red" }];
  assert.throws(() => model.predictBatch(misspelt), { code: "INVALID_DATA", column: "colour", row: 1 });
  assert.throws(() => model.predictBatch({ size: [1] }), { code: "INVALID_DATA", column: "colour" });
  assert.equal(
    model.predictBatch(misspelt, { allowAbsent: true })[1],
    model.predict({ size: 1, colour: null }),
  );
});

test("ids and empty columns are left out, and named", async () => {
  const rows = shop(300).map((row, i) => ({
    email: `user${i}@example.org`,
    PassengerId: (i * 7) % 300,
    ...row,
    blank: null,
  }));
  const model = await trainBoostedTrees(rows, options);
  assertSameBytes(model, await trainBoostedTrees(shop(300), options));
  assert.deepEqual(
    model.report.warnings.map(({ code, column }) => [code, column]),
    [
      ["ID_COLUMN", "email"],
      ["ID_COLUMN", "PassengerId"],
      ["EMPTY_COLUMN", "blank"],
    ],
  );
  const kept = await trainBoostedTrees(rows, {
    ...options,
    types: { email: "category", PassengerId: "number" },
  });
  assert.equal(kept.features.length, 5);
  await refused(
    trainBoostedTrees(
      rows.map(({ email, y }) => ({ email, y })),
      options,
    ),
    "INVALID_DATA",
    /"email" looks like an id/,
  );
});

test("ids that repeat, counters with other names and the strings of a tiny table are features", async () => {
  const rows = shop(300).map((row, i) => ({ ...row, store_id: i % 12, week: i }));
  assert.equal((await trainBoostedTrees(rows, options)).features.length, 5);
  const tiny = await trainBoostedTrees(
    { fruit: ["fig", "plum", "pear", "lime"], y: [1, 2, 3, 4] },
    { target: "y" },
  );
  assert.deepEqual(tiny.features[0].categories, ["fig", "lime", "pear", "plum"]);
});

test("a column that gives the target away is named", async () => {
  const rows = shop(600).map((row) => ({
    ...row,
    y: row.y > 3 ? "yes" : "no",
    refund: row.y > 3 ? "paid" : "none",
  }));
  assert.deepEqual(
    warningsOf(await trainBoostedTrees(rows, options), "TARGET_LEAK").map(({ column }) => column),
    ["refund"],
  );
  assert.deepEqual((await trainBoostedTrees(rows, { ...options, exclude: ["refund"] })).report.warnings, []);
});

test("levels beyond maxCategories count as unseen, and levels that look alike are kept apart", async () => {
  const levels = ["Red", "Red", "Red", "red ", "red ", "blue", "blue", "teal"];
  const rows = generate(400, (_, i) => ({ colour: levels[i % 8], y: levels.indexOf(levels[i % 8]) }));
  const model = await trainBoostedTrees(rows, { ...SHARP, maxCategories: 3 });
  assert.deepEqual(model.features[0].categories, ["Red", "blue", "red "]);
  assert.equal(warningsOf(model, "RARE_LEVELS").length + warningsOf(model, "SIMILAR_LEVELS").length, 2);
  const predictions = model.predictBatch({ colour: ["Red", "red ", " BLUE"] });
  assert.deepEqual(
    Array.from(predictions, (value) => Math.abs(Math.round(value))),
    [0, 3, 5],
  );
  assert.equal(model.predict({ colour: "teal" }), model.predict({ colour: "pink" }));
  assert.equal(model.check({ colour: ["Red", "teal"] })[0].row, 1);
});

test("a common level is found after a great many rare ones", async () => {
  const rows = 300_000;
  const shelf = Array.from({ length: rows }, (_, i) => (i < rows / 2 ? `s${i}` : `late${i % 2}`));
  const target = shelf.map((level, i) => (level === "late1" ? 5 : i % 3));
  const model = await trainBoostedTrees({ shelf }, { target, rounds: 1, maxCategories: 2 });
  assert.deepEqual(model.features[0].categories, ["late0", "late1"]);
});

test("tiny values, close timestamps, a late minority and infinities are each split on", async () => {
  const cases = [
    [200, (i) => (i + 1) * 1e-50, 100],
    [200, (i) => 1.7e12 + i, 100],
    [500_000, (i) => Number(i >= 450_000), 450_000],
    [200, (i) => (i < 100 ? i : Number.POSITIVE_INFINITY), 100],
    [200, (i) => (i < 100 ? Number.NEGATIVE_INFINITY : i), 100],
  ];
  for (const [length, value, first] of cases) {
    const x = Float64Array.from({ length }, (_, i) => value(i));
    const model = await trainBoostedTrees({ x }, { ...QUICK, target: x.map((_, i) => Number(i >= first)) });
    assert.deepEqual(
      model.predictBatch({ x: [x[0], x[first - 1], x[first], x.at(-1)] }),
      [0, 0, 1, 1],
      `${value}`,
    );
  }
});

test("a date gives its weekday, month and hour, under the column's name", async () => {
  const make = (year) => (random) => {
    const when = new Date(Date.UTC(year, 0, 1) + Math.floor(random() * 365 * 24) * 3_600_000);
    return {
      when,
      y: (when.getUTCDay() === 3) + (when.getUTCHours() >= 18) * 2 + (when.getUTCMonth() === 6) * 4,
    };
  };
  const model = await trainBoostedTrees(
    [2021, 2022, 2023].flatMap((year) => generate(1000, make(year), year)),
    SHARP,
  );
  assert.ok((await evaluate(model, generate(500, make(2030)))).metrics.rmse < 0.05);
  assert.deepEqual(
    model.importance().map(({ feature }) => feature),
    ["when"],
  );
  assert.equal(
    model.predict({ when: "2030-07-03T19:00" }),
    model.predict({ when: new Date("2030-07-03T19:00Z") }),
  );
});

test("a saved model reads text by its words", async () => {
  const filler = "the parcel came on a day in May with some string and paper".split(" ");
  const rows = generate(500, (random) => {
    const y = pick(random, ["angry", "glad"]);
    const words = Array.from({ length: 6 }, () => pick(random, filler));
    return { body: `${words.join(" ")}, ${y === "angry" ? "not good" : "good"}!`, y };
  });
  const model = await loadModel((await trainBoostedTrees(rows, options)).save());
  assert.equal(model.predict({ body: "NOT what I ordered, zyzzyva" }), "angry");
  assert.equal(model.predict({ body: "What I ordered" }), "glad");
  const deaf = await trainBoostedTrees(rows, { ...options, text: { extraStopWords: ["not"] } });
  assert.equal(deaf.probability({ body: "not good" }, "glad"), deaf.probability({ body: "good" }, "glad"));
});

test("__proto__ and constructor are ordinary columns, levels, words and classes", async () => {
  const names = ["__proto__", "constructor", "toString"];
  const rows = generate(300, (random, i) => {
    const [level, word] = [pick(random, names), pick(random, names.slice(0, 2))];
    const text = `note ${i} says ${word} about it`;
    const entries = [
      ["__proto__", level],
      ["valueOf", text],
      ["y", level === "__proto__" ? word : "toString"],
    ];
    return Object.fromEntries(i % 2 ? [...entries, ["constructor", random()]] : entries);
  });
  const model = await loadModel(
    (await trainBoostedTrees(rows, { ...SHARP, types: JSON.parse('{"__proto__":"category"}') })).save(),
  );
  assert.deepEqual(
    model.features.map(({ name, type }) => [name, type]),
    [
      ["__proto__", "category"],
      ["valueOf", "text"],
      ["constructor", "number"],
    ],
  );
  assert.deepEqual(model.classes, names);
  assert.deepEqual(
    model.predictBatch(rows),
    rows.map(({ y }) => y),
  );
});
