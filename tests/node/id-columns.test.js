// Columns of many levels, and whole numbers that are labels.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { csvOf, generate, normal, typesOf, warningsOf } from "../support/tables.js";

const boost = (rows, options) => trainBoostedTrees(rows, { target: "y", seed: 1, ...options });
const typesFor = async (rows, options) => typesOf(await boost(rows, { rounds: 1, ...options }));
const below = (random, bound) => Math.floor(bound * random());
const MEANS = generate(3000, normal, 9);

test("a thousand brands are learned by name, by id and by a number under any name", async () => {
  const forms = { brand: (at) => `brand${at}`, brand_id: (at) => at, x7: (at) => 50_000 + 7 * at };
  for (const [name, form] of Object.entries(forms)) {
    const make = (random) => {
      const at = below(random, 1000);
      return { [name]: form(at), y: MEANS[at] + 0.3 * normal(random) };
    };
    const model = await boost(generate(12_000, make));
    assert.deepEqual(typesOf(model), { [name]: "category" });
    assert.deepEqual(warningsOf(model, "RARE_LEVELS"), []);
    assert.ok((await evaluate(model, generate(2000, make, 2))).metrics.r2 > 0.87, name);
    assert.ok(Math.abs(model.predict({ [name]: form(5000) })) < 0.3, name);
  }
});

test("a name marks repeating whole numbers as labels, unless it is a quantity's", async () => {
  const labels = ["userId", "store_id", "Postcode", "ZIP Code", "PLZ", "customer", "product_no", "sku"];
  const quantities = [
    "customers",
    "store_count",
    "number_of_items",
    "lines_of_code",
    "year",
    "paid",
    "items",
  ];
  const rows = generate(300, (random) => ({
    ...Object.fromEntries([...labels, ...quantities].map((name) => [name, 1000 + below(random, 20)])),
    y: normal(random),
  }));
  const types = await typesFor(rows);
  assert.deepEqual(
    Object.keys(types).filter((name) => types[name] === "category"),
    labels,
  );
});

test("counts, years and measurements stay numbers, whatever their names", async () => {
  const people = generate(
    400,
    (random) => [Math.round(Math.exp(10.5 + normal(random) / 2)), normal(random)],
    3,
  );
  const rows = generate(8000, (random) => {
    const [a, b, c] = [
      Math.floor(Math.exp(3 + normal(random))),
      1880 + below(random, 140),
      below(random, 500),
    ];
    const [d, own] = people[below(random, 400)];
    return { a, b, c, d, e: below(random, 300), y: Math.log1p(a) + MEANS[b] + Math.sin(c / 20) + own };
  });
  assert.deepEqual(new Set(Object.values(await typesFor(rows))), new Set(["number"]));
});

test("a stated type or direction keeps an id a number", async () => {
  const rows = generate(200, (random) => ({ shop_id: below(random, 9), y: normal(random) }));
  const types = { shop_id: "number" };
  assert.deepEqual(await typesFor(rows, { types }), types);
  assert.deepEqual(await typesFor(rows, { monotone: { shop_id: 1 } }), types);
  assert.deepEqual(await typesFor(await readCsv(csvOf(rows), { types })), types);
});

test("ids match by their value, however a file writes them", async () => {
  const rows = generate(400, (random) => {
    const at = below(random, 8);
    return { postcode: 3000 + at, y: 10 * (at % 2) + at };
  });
  const spelt = (suffix, separator) =>
    readCsv(
      csvOf(
        rows.map((row) => ({ ...row, postcode: `${row.postcode}${suffix}` })),
        separator,
      ),
    );
  for (const frame of [await spelt("", ","), await spelt(".0", ","), await spelt(",0", ";")]) {
    const model = await boost(frame);
    assert.equal(model.features[0].categories[1], 3001);
    assert.ok((await evaluate(model, frame)).metrics.r2 > 0.99);
    for (const postcode of [3001, "3001"]) assert.ok(Math.abs(model.predict({ postcode }) - 11) < 0.5);
  }
});

test("among many levels, those of one row are not listed, and maxBytes leaves out the rarest", async () => {
  const rows = generate(6000, (random) => {
    const at = Math.floor(3000 * random() ** 3);
    return { street: `long-street-name-${at}`, y: MEANS[at] + 0.3 * normal(random) };
  });
  const counts = new Map();
  for (const { street } of rows) counts.set(street, (counts.get(street) ?? 0) + 1);
  const repeated = [...counts.keys()].filter((street) => counts.get(street) > 1);
  assert.deepEqual(new Set((await boost(rows, { rounds: 1 })).features[0].categories), new Set(repeated));
  const small = await boost(rows, { maxBytes: 10_000 });
  assert.ok(small.save().length <= 10_000);
  assert.ok(Math.abs(small.predict({ street: "long-street-name-0" }) - MEANS[0]) < 0.2);
});
