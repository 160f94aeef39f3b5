// Generated tables, and assertions about tree models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { CoppiceError } from "coppice";
import { randomStream } from "./random.js";

export const QUICK = Object.freeze({ rounds: 12, learningRate: 0.3, leaves: 8, minLeafRows: 5 });

/** Options under which a few trees fit the target `y` closely. */
export const SHARP = Object.freeze({
  target: "y",
  rounds: 30,
  learningRate: 0.5,
  minLeafRows: 2,
  l2: 0,
  rowFraction: 1,
  featureFraction: 1,
});

/** `count` rows from `make(random, row)`. */
export function generate(count, make, seed = 1) {
  const random = randomStream(seed);
  return Array.from({ length: count }, (_, row) => make(random, row));
}

export const pick = (random, choices) => choices[Math.floor(random() * choices.length)];

export const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

const COLOURS = { red: 0, green: 2, blue: -1, grey: 0.5 };

/** Two numbers, one with gaps, and a category. `y` follows from them, with noise. */
export const shop = (count, seed = 1) =>
  generate(
    count,
    (random) => {
      const [size, age, colour] = [random(), Math.floor(random() * 50), pick(random, Object.keys(COLOURS))];
      const y = 4 * size + age / 25 + COLOURS[colour] + 0.3 * normal(random);
      return { size, age: random() < 0.1 ? null : age, colour, y };
    },
    seed,
  );

export const withTarget = (rows, label) => rows.map((row, index) => ({ ...row, y: label(row.y, index) }));

export const toColumns = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

export const csvOf = (rows, separator = ",") =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((cells) => cells.map((cell) => (`${cell}`.includes(separator) ? `"${cell}"` : cell)).join(separator))
    .join("\n");

export function toDense(rows, Values = Float64Array) {
  const names = Object.keys(rows[0]);
  const values = Values.from(rows.flatMap((row) => names.map((name) => row[name] ?? Number.NaN)));
  return { format: "dense", values, shape: [rows.length, names.length], names };
}

export function toCsr(rows) {
  const names = Object.keys(rows[0]);
  const table = {
    format: "csr",
    indptr: [0],
    indices: [],
    values: [],
    shape: [rows.length, names.length],
    names,
  };
  for (const row of rows) {
    for (const [index, name] of names.entries()) {
      if (row[name] === 0) continue;
      table.indices.push(index);
      table.values.push(row[name] ?? Number.NaN);
    }
    table.indptr.push(table.values.length);
  }
  return table;
}

/** A source of batches of `size` rows, each in the given form. */
export const inBatches = (rows, size, form = (batch) => batch) =>
  async function* () {
    for (let from = 0; from < rows.length; from += size) yield form(rows.slice(from, from + size));
  };

export const readVega = (name) =>
  JSON.parse(readFileSync(new URL(`../../node_modules/vega-datasets/data/${name}`, import.meta.url), "utf8"));

export const typesOf = (model) => Object.fromEntries(model.features.map(({ name, type }) => [name, type]));

export const warningsOf = (model, code) => model.report.warnings.filter((warning) => warning.code === code);

export const treesOf = (model) => Array.from({ length: model.treeCount }, (_, index) => model.tree(index));

export function assertSameBytes(model, expected, what = "the models") {
  assert.ok(Buffer.from(model.save()).equals(expected.save()), `${what}: the bytes differ`);
}

export function assertClose(actual, expected, tolerance = 1e-9, what = "value") {
  const close = Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
  assert.ok(close, `${what}: ${actual} is not ${expected}`);
}

/** `place` holds the `column` and `row` that the error must carry. */
export const refused = (promise, code, message, place = {}) =>
  assert.rejects(promise, (error) => {
    assert.ok(error instanceof CoppiceError, error?.stack);
    assert.match(error.message, message);
    assert.equal(error.code, code, error.message);
    for (const [key, value] of Object.entries(place))
      assert.equal(error[key], value, `${key} of: ${error.message}`);
    return true;
  });
