// Import and export against XGBoost and LightGBM from PyPI, for every objective.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { trainBoostedTrees, trainForest, trainGam } from "coppice";
import { readCsv } from "coppice/csv";
import { exportLightGbm, importModel } from "coppice/interop";
import { startPython } from "../../bench/python.js";
import { assertClose } from "../support/assert-close.js";
import { assertMatchesLibrary } from "../support/foreign.js";
import { seededRandom } from "../support/jobs/kinds.js";
import { kilograms, PENGUIN_CATEGORIES, penguinRows, penguins, species } from "../support/penguins.js";
import { needsReference } from "../support/reference.js";

const table = { columns: penguins, categories: PENGUIN_CATEGORIES };
const heavy = kilograms.map((mass) => +(mass > 4));
const three = species.map((name) => ["Adelie", "Chinstrap", "Gentoo"].indexOf(name));
const group = kilograms.map((_, row) => Math.floor(row / 8));
const relevance = kilograms.map(Math.floor);

const XGBOOST = [
  ...["squarederror", "absoluteerror", "squaredlogerror", "pseudohubererror", "gamma", "tweedie"].map(
    (name) => [{ objective: `reg:${name}` }, kilograms],
  ),
  ...["count:poisson", "survival:cox", "survival:aft"].map((objective) => [{ objective }, kilograms]),
  ...["reg:logistic", "binary:logistic", "binary:logitraw", "binary:hinge"].map((objective) => [
    { objective },
    heavy,
  ]),
  ...["ndcg", "map", "pairwise"].map((name) => [{ objective: `rank:${name}` }, heavy, group]),
  [{ objective: "binary:logistic", base_score: 1e-8, min_child_weight: 0 }, heavy],
  [{ objective: "binary:logistic" }, heavy.map(() => 1)],
  [{ objective: "reg:quantileerror", quantile_alpha: 0.8 }, kilograms],
  [
    { objective: "binary:logistic", max_cat_to_onehot: 1 },
    heavy.map((one, row) => [one, +(three[row] === 1)]),
  ],
  [{ objective: "multi:softprob", num_class: 2 }, heavy],
  [{ objective: "multi:softprob", num_class: 3, booster: "dart", rate_drop: 0.5 }, three],
];

const FOREST = { boosting: "rf", bagging_fraction: 0.7, bagging_freq: 1 };
const LIGHTGBM = [
  ...["regression", "regression_l1", "huber", "fair", "quantile", "mape", "poisson", "gamma", "tweedie"].map(
    (objective) => [{ objective }, kilograms],
  ),
  ...["binary", "cross_entropy", "cross_entropy_lambda"].map((objective) => [{ objective }, heavy]),
  ...["lambdarank", "rank_xendcg"].map((objective) => [{ objective }, relevance, group]),
  [{ objective: "regression_l1", reg_sqrt: true }, kilograms],
  [{ objective: "regression", zero_as_missing: true }, kilograms],
  [{ objective: "regression", use_missing: false }, kilograms],
  [{ objective: "multiclassova", num_class: 3, sigmoid: 0.6 }, three],
  [{ objective: "multiclass", num_class: 3, ...FOREST }, three],
  [{ objective: "binary", sigmoid: 2, ...FOREST }, heavy],
  [{ objective: "poisson", ...FOREST }, kilograms],
];

const weight = kilograms.map((mass) => mass / 7);
const OURS = [
  ...["squared", "absolute", "huber", "quantile", "poisson", "tweedie"].map((loss) => [
    `boosted, ${loss}`,
    trainBoostedTrees,
    { target: kilograms, loss, rounds: 8 },
  ]),
  ["boosted, weighted", trainBoostedTrees, { target: heavy, weight, rounds: 8 }],
  ["boosted, three classes", trainBoostedTrees, { target: species, rounds: 8 }],
  ["ranker", trainBoostedTrees, { target: relevance, group, rounds: 8 }],
  ["forest", trainForest, { target: kilograms, trees: 5 }],
  ["forest, three classes", trainForest, { target: species, trees: 5 }],
  ["GAM", trainGam, { target: heavy, rounds: 20 }],
  ["GAM, three classes", trainGam, { target: species, rounds: 20 }],
];

describe("XGBoost and LightGBM from PyPI", needsReference, () => {
  let python;
  before(() => {
    python = startPython(fileURLToPath(new URL("libraries.py", import.meta.url)), [
      "lightgbm",
      "pandas",
      "xgboost",
    ]);
  });
  after(() => python.close());

  async function checkExport(model, columns = penguins, rows = penguinRows) {
    const text = await exportLightGbm(model);
    const theirs = await python.call({ action: "load_lightgbm", ...table, text, columns });
    assertMatchesLibrary(model, rows, theirs, 1e-12);
    assertClose(
      (await importModel(text)).predictBatch(rows.map(Object.values), { output: "margin" }),
      theirs.margin,
      1e-12,
    );
    return theirs;
  }

  const trainTheirs = (action, task) => python.call({ action, ...table, ...task, rounds: 4 });

  for (const [params, target, group] of XGBOOST) {
    test(`imports and exports XGBoost with ${JSON.stringify(params)}`, async () => {
      const theirs = await trainTheirs("train_xgboost", { params, target, group });
      const model = await importModel(theirs.text);
      assertMatchesLibrary(model, penguinRows, theirs);
      assert.deepEqual((await importModel(Uint8Array.from(theirs.ubjson))).save(), model.save());
      if (params.objective === "binary:hinge") await assert.rejects(exportLightGbm(model), /hinge/);
      else await checkExport(model);
    });
  }

  for (const [params, target, group] of LIGHTGBM) {
    test(`imports and exports LightGBM with ${JSON.stringify(params)}`, async () => {
      const theirs = await trainTheirs("train_lightgbm", { params, target, group });
      const model = await importModel(theirs.text);
      assertMatchesLibrary(model, penguinRows, theirs, 1e-12);
      await checkExport(model);
    });
  }

  for (const [name, trainer, options] of OURS) {
    test(`LightGBM predicts as our ${name} does, on unseen levels too`, async () => {
      const model = await trainer(penguins, { ...options, types: { band: "category" }, threads: 1 });
      const columns = {
        ...penguins,
        island: penguins.island.map((island, row) => (row % 5 ? island : "Atlantis")),
      };
      await checkExport(
        model,
        columns,
        penguinRows.map((row, at) => ({ ...row, island: columns.island[at] })),
      );
    });
  }

  test("LightGBM scores the CSV that a model was trained on, as pandas reads it", async () => {
    const levels = {
      flag: ["True", "False"],
      gaps: ["TRUE", "FALSE", ""],
      store: ["10", "20", "30", "40", ""],
      zip: ["01", "02", "03", "04", "05", "10", "11"],
      size: ["1.0", "2.5", "4.0", "8.0"],
      id: ["1152921504606846976", "1152921504606846977", "1152921504606846978"],
      plan: [" free", " paid"],
    };
    const names = Object.keys(levels);
    const random = seededRandom(1);
    const lines = Array.from({ length: 600 }, () => {
      const picks = names.map((name) => Math.floor(random() * levels[name].length));
      return [...names.map((name, i) => levels[name][picks[i]]), picks.reduce((sum, pick) => sum + pick)];
    });
    const csv = [[...names, "y"], ...lines].join("\n");
    const table = await readCsv(csv);
    const types = Object.fromEntries(names.map((name) => [name, "category"]));
    const model = await trainBoostedTrees(table, { target: "y", task: "regression", types, rounds: 40 });
    assert.ok(model.importance().every(({ splits }) => splits > 0));
    const text = await exportLightGbm(model);
    const again = await importModel(text);
    const categoriesOf = ({ features }) => features.map(({ categories }) => categories);
    assert.deepEqual(categoriesOf(again), categoriesOf(model));
    assertClose(again.predictBatch(table), model.predictBatch(table), 1e-12);
    for (const [exported, asText] of [
      [text, []],
      [text, ["store", "zip", "size", "id"]],
      [await exportLightGbm(again), []],
    ]) {
      const request = { action: "score_csv", text: exported, csv, names, categories: names, as_text: asText };
      assertClose((await python.call(request)).prediction, model.predictBatch(table), 1e-12);
    }
  });

  test("names and levels stay text in an export", async () => {
    const names = ["größe (mm)", "a=b\nend of trees"];
    const levels = penguins.island.map((island) => `"${island}"\nTree=0 é`);
    const columns = {
      island: levels,
      sex: penguins.sex,
      band: penguins.band,
      [names[0]]: penguins.beak,
      [names[1]]: penguins.depth,
    };
    const model = await trainBoostedTrees(columns, {
      target: kilograms,
      types: { band: "category", island: "category" },
      rounds: 5,
      threads: 1,
    });
    const rows = levels.map((_, row) => Object.values(columns).map((cells) => cells[row]));
    assert.deepEqual((await checkExport(model, columns, rows)).names.slice(3), [
      "größe_(mm)",
      "a=b_end_of_trees",
    ]);
  });

  test("labels that XGBoost 3.2 saves garbled are not offered", async () => {
    const columns = { ...penguins, island: penguins.island.map((island) => `Île ${island} 島`) };
    const request = { action: "train_xgboost", ...table, columns, params: {}, target: kilograms, rounds: 2 };
    const { text } = await python.call(request);
    const model = await importModel(text);
    assert.equal(model.features[0].categories, undefined);
    assert.throws(() => model.predict({ ...penguinRows[0], island: columns.island[0] }), /category code/);
  });
});
