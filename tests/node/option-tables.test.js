// These tests are driven by the tables of options, so they cover a new option as soon as it is declared.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crossValidate, inferTopics, trainBoostedTrees, trainForest, trainGam, trainTopics } from "coppice";
import { readCsv } from "coppice/csv";
import { readLibsvm } from "coppice/interop";
import { importSources } from "../../pkg-scripts/import-sources.js";
import { readTables } from "../../pkg-scripts/option-tables.js";
import { assertSameBytes, refused, shop } from "../support/tables.js";

const TRAINERS = { trainBoostedTrees, trainForest, trainGam };
const tables = await readTables();
const { LEARNERS } = await importSources([tables.TREE_OPTIONS.file]);
const rows = shop(100).map((row) => ({ ...row, y: Math.max(0, Math.round(row.y)) }));
const documents = ["tea milk sugar", "bus tram train", "tea milk", "bus train"];

/** What else an option needs before it may be given. */
const NEEDS = {
  quantile: { loss: "quantile" },
  tweediePower: { loss: "tweedie" },
  querySampling: { group: "colour" },
};
/** Each option is tried with the first of these that it accepts. */
const VALUES = [3, 0.25, 1.25, true, "mae", "huber"];
/** An option that none of those would suit. */
const OWN_VALUES = { maxBytes: 10_000 };

function train({ name, takes }, option, value) {
  const quick = "rounds" in takes && { rounds: 5 };
  return TRAINERS[name](rows, { target: "y", ...quick, ...NEEDS[option], [option]: value });
}

for (const learner of Object.values(LEARNERS)) {
  test(`the engine takes every option that ${learner.name} passes on, and reports it`, async () => {
    for (const [name, { accepts, translated }] of Object.entries(learner.takes)) {
      if (translated) continue;
      const value = OWN_VALUES[name] ?? VALUES.find(accepts);
      assert.notEqual(value, undefined, `VALUES has nothing that ${name} accepts`);
      assert.equal((await train(learner, name, value)).report.options[name], value, name);
    }
  });
}

test("the engine's fixed defaults are the declared ones", async () => {
  for (const learner of Object.values(LEARNERS)) {
    for (const [name, { default: value }] of Object.entries(learner.takes)) {
      if (value === undefined) continue;
      const [given, omitted] = [await train(learner, name, value), await train(learner, name, undefined)];
      assertSameBytes(given, omitted, `${learner.name} with and without ${name}`);
      assert.deepEqual(given.report.options, omitted.report.options, name);
    }
  }
});

test("the switches that are off unless given are declared so", async () => {
  const defaultOf = (table, name) => tables[table].entries.find((entry) => entry.name === name).default;
  const levels = async (keepCase) => (await readCsv("a\nYes\nyes\nYes\nNo\n", { keepCase })).column("a");
  assert.deepEqual(await levels(defaultOf("CSV_OPTIONS", "keepCase")), await levels(undefined));
  const model = await trainBoostedTrees(rows, { target: "y", rounds: 1 });
  for (const allowAbsent of [defaultOf("ROW_OPTIONS", "allowAbsent"), undefined]) {
    assert.throws(() => model.predict({ age: 3, colour: "red" }, { allowAbsent }), /size/);
  }
});

test("the published types carry each option's description and default", () => {
  const declarations = (table) => {
    const file = tables[table].file.replace("src/js", "../../dist/types").replace(/ts$/, "d.ts");
    return readFileSync(new URL(file, import.meta.url), "utf8");
  };
  assert.match(declarations("DATA_OPTIONS"), /The most bins for a number\.\s+\* @default 255\s+\*\/\s+bins:/);
  assert.match(declarations("RUN_OPTIONS"), /@default the cores, up to 16\s+\*\/\s+threads:/);
});

test("an option past its limit is an INVALID_OPTION that gives the limit", async () => {
  const boost = (options) => trainBoostedTrees(rows, { target: "y", ...options });
  const topicModel = await trainTopics(documents, { topics: 2, iterations: 1 });
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  for (const [limit, call] of [
    [256, (threads) => boost({ threads })],
    [65_535, (bins) => boost({ bins })],
    [65_535, (maxCategories) => boost({ maxCategories })],
    [131_072, (leaves) => boost({ leaves })],
    [131_072, (maxDepth) => boost({ maxDepth })],
    [1_000_000, (rounds) => boost({ rounds })],
    [1_000_000, (trees) => trainForest(rows, { target: "y", trees })],
    [10_000, (folds) => crossValidate(trainForest, rows, { target: "y", folds })],
    [32_768, (topics) => trainTopics(documents, { topics })],
    [32_768, (length) => trainTopics(documents, { alpha: new Array(length).fill(0.1) })],
    [1_000_000, (iterations) => trainTopics(documents, { iterations })],
    [1_000_000, (iterations) => inferTopics(topicModel, documents, { iterations })],
    [1_000_000, async (iterations) => topicModel.infer("tea", { iterations })],
    [100, async (depth) => topicModel.save({ metadata: nested(depth) })],
    [4_194_304, async (columns) => readLibsvm("1 1:1", { columns })],
  ]) {
    await refused(call(limit + 1), "INVALID_OPTION", new RegExp(`\\b${limit}\\b`));
  }
});
