// Models and rows for the tests of both exporters.

import { readFileSync } from "node:fs";
import { loadModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { readCsv } from "coppice/csv";
import { importModel } from "coppice/interop";
import { lightGbmStump, xgboostStump } from "../stumps.js";
import { csvOf, generate, pick, QUICK, SHARP, shop, withTarget } from "../tables.js";

export const fixture = (path) => readFileSync(new URL(`../../fixtures/${path}`, import.meta.url));

export const LEARNERS = {
  boosted: (table, options) => trainBoostedTrees(table, { ...QUICK, ...options }),
  forest: (table, options) => trainForest(table, { trees: 6, ...options }),
  gam: (table, options) => trainGam(table, { rounds: 15, ...options }),
};

const TARGETS = {
  numbers: (y) => y,
  booleans: (y) => y > 3,
  "three classes": (y) => (y < 2 ? "low" : y < 4 ? "fair" : "high"),
};

/** New rows of the shop, some with missing cells and unseen levels. */
export const shopCases = shop(200, 2).map(({ y, ...row }, index) => ({
  ...row,
  ...[{}, { size: null }, { colour: null }, { colour: "mauve" }, { age: Infinity }][index % 5],
}));

/** Each learner with each kind of target, and some further kinds of boosted model, by name. */
export async function shopModels() {
  const rows = shop(400).map((row, index) => (index % 9 ? row : { ...row, colour: null, y: row.y + 2 }));
  const models = {};
  for (const [learner, train] of Object.entries(LEARNERS)) {
    for (const [target, label] of Object.entries(TARGETS))
      models[`${learner} for ${target}`] = await train(withTarget(rows, label), { target: "y" });
  }
  models["boosted for counts"] = await LEARNERS.boosted(withTarget(rows, Math.abs), {
    target: "y",
    loss: "poisson",
  });
  // Without `rounds`, many classes share each tree.
  const classes = withTarget(rows, (y) => `class ${Math.round(y)}`);
  models["the default for many classes"] = await trainBoostedTrees(classes, { target: "y" });
  const fates = withTarget(rows, (y) => (y > 3 ? "churned" : "stayed"));
  models["boosted with no positive class"] = await LEARNERS.boosted(fates, { target: "y" });
  for (const positive of ["churned", "stayed"])
    models[`boosted with a threshold for ${positive}`] = await LEARNERS.boosted(fates, {
      target: "y",
      positive,
      threshold: 0.15,
    });
  return models;
}

/** Two shops whose sales rise, and days after the last that the model saw. */
export async function trendModel() {
  const rows = generate(520, (random, row) => ({
    day: new Date(Date.UTC(2023, 0, 1 + (row >> 1))),
    shop: row % 2 ? "north" : "south",
    y: row * (1 + (row % 2)) + 5 * random(),
  }));
  const model = await trainBoostedTrees(rows.slice(0, 400), { target: "y", time: "day" });
  return { model, rows: [...rows, { ...rows[500], shop: "east" }, { ...rows[500], day: null }] };
}

/** A LightGBM split on the codes 0 and 2 of a category without labels. */
export const CODE_STUMP = lightGbmStump({ threshold: 0, decision: 1 })
  .replace("num_cat=0", "num_cat=1\ncat_boundaries=0 1\ncat_threshold=5")
  .replace("[0:1]", "0:1:2")
  .concat("pandas_categorical:null\n");

/** Imported models with each further link and kind of test, which take the rows of `stumpCases`. */
export async function stumpModels() {
  const lightGbm = (objective, options) =>
    lightGbmStump(options).replace("objective=regression", `objective=${objective}`);
  const xgboost = (options) => xgboostStump({ names: ["x"], ...options });
  const sources = {
    "a scaled sigmoid": lightGbm("binary sigmoid:0.7"),
    "a square root": lightGbm("regression sqrt").replace("leaf_value=1 2", "leaf_value=-3 2"),
    "a softplus": lightGbm("cross_entropy_lambda"),
    "zero as missing": lightGbm("regression", { decision: 4 }),
    "category codes": CODE_STUMP,
    "a hinge": xgboost({ objective: "binary:hinge", leaves: [-1, 2] }),
    "huge margins": xgboost({ objective: "binary:logistic", base: "0.5", leaves: [-900, 900] }),
    "crossing quantiles": {
      ...xgboost({ objective: "reg:quantileerror", targets: 3, base: "[0,1,1.5]" }),
      version: [3, 4, 0],
    },
    expectiles: xgboost({ objective: "reg:expectileerror", targets: 3, base: "[0,1,1.5]" }),
    "two targets": xgboost({ targets: 2, threshold: 0.1 }),
  };
  const models = {};
  for (const [name, source] of Object.entries(sources)) models[name] = await importModel(source);
  return models;
}

export const stumpCases = [
  0,
  1e-36,
  -0.5,
  -1,
  0.1,
  0.09999999,
  0.5,
  0.5000000000000001,
  1,
  2,
  2.9,
  1e300,
  null,
].map((x) => ({ x }));

/** The saved models of format 1, each with rows. */
export async function savedModels() {
  const saved = [];
  for (const [name, { rows }] of Object.entries(JSON.parse(fixture("format-1/trees.json"))))
    saved.push({ name, model: await loadModel(fixture(`format-1/trees-${name}.coppice`)), rows });
  return saved;
}

export const AWKWARD = [
  "it's",
  'say "no"',
  "back\\",
  "\\'; DROP TABLE cases; --",
  "*/ x /*",
  "</script><!--",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  "`${1}` $$ $& :name",
  "two\r\nlines\u2028;",
  "__proto__",
  "Zürich 東京 🌳",
];

/** SQLite's shell drops a carriage return before a line feed, and a name has no other way to hold one. */
export const asName = (text) => text.replace("\r\n", "\n");

/** Each awkward text is a column's name, a level and a class. Every column matters to the trees. */
export async function awkwardModel() {
  const rows = generate(600, (random, index) => {
    const [column, level] = [index % AWKWARD.length, pick(random, AWKWARD)];
    const cells = AWKWARD.map((name, at) => [asName(name), at === column ? level : "plain"]);
    return Object.fromEntries([...cells, ["y", level]]);
  });
  const types = Object.fromEntries(AWKWARD.map((name) => [asName(name), "category"]));
  return { model: await trainBoostedTrees(rows, { ...SHARP, rounds: 4, types }), rows: rows.slice(0, 100) };
}

/** A model of one column `x`, trained from a file, whose prediction changes with nearly every value. */
export async function columnModel(cells, { read, ...options } = {}) {
  const rows = generate(600, (_, index) => ({
    x: cells[index % cells.length],
    y: Math.sin(index % cells.length),
  }));
  const frame = await readCsv(csvOf(rows, "\t"), { delimiter: "\t", ...read });
  return trainBoostedTrees(frame, { ...SHARP, rounds: 8, ...options });
}
