import assert from "node:assert/strict";
import { test } from "node:test";
import { trainBoostedTrees, trainForest } from "coppice";
import { exportSql, importModel } from "coppice/interop";
import { assertSqlAgrees, forEachDatabase } from "../support/exports/agree.js";
import {
  AWKWARD,
  asName,
  awkwardModel,
  CODE_STUMP,
  savedModels,
  shopCases,
  shopModels,
  stumpCases,
  stumpModels,
  trendModel,
} from "../support/exports/models.js";
import { tableOf } from "../support/exports/table.js";
import { lightGbmStump, xgboostStump } from "../support/stumps.js";
import { generate, QUICK, refused, SHARP, shop, withTarget } from "../support/tables.js";

const [shops, stumps, awkward] = [await shopModels(), await stumpModels(), await awkwardModel()];
const trend = await trendModel();

/** XGBoost's arrays for a tree on `x` whose leaves are 0, 1, ... `cut(from, to)` says where a range of them splits. */
function treeOfLeaves(leaves, cut) {
  const nodes = [[0, leaves]];
  const tree = { left_children: [], right_children: [], split_conditions: [] };
  for (const [from, to] of nodes) {
    const at = to - from > 1 ? cut(from, to) : undefined;
    tree.left_children.push(at ? nodes.push([from, at]) - 1 : -1);
    tree.right_children.push(at ? nodes.push([at, to]) - 1 : -1);
    tree.split_conditions.push(at ?? from);
  }
  const all = (value) => nodes.map(() => value);
  const default_left = nodes.map((_, node) => node % 2);
  return { ...tree, default_left, split_indices: all(0), loss_changes: all(1), sum_hessian: all(1) };
}

/** A model with a stump on each of `features` features, `count` in all. */
function manyStumps(count, features) {
  const source = xgboostStump({ features, names: features === 1 ? ["x"] : [] });
  const { model } = source.learner.gradient_booster;
  model.trees = Array.from({ length: count }, (_, index) => ({
    ...model.trees[0],
    split_indices: [index % features, 0, 0],
    split_conditions: [index, 0, 1],
  }));
  model.tree_info = model.trees.map(() => 0);
  return importModel(source);
}

forEachDatabase((database) => {
  async function check(models, rows, { types, name, ...options } = {}) {
    const table = tableOf(rows, types, name);
    await database.load(table);
    let results;
    for (const model of [models].flat())
      results = await assertSqlAgrees(database, model, table, rows, options);
    return Object.keys(results[0]);
  }

  test("every learner agrees, with missing values and unseen levels", () =>
    check(Object.values(shops), shopCases));

  test("imported models agree under every link and kind of test", () =>
    check(Object.values(stumps), stumpCases));

  test("a model with a trend agrees", () => check(trend.model, trend.rows));

  test("the result has the table's columns, and then the model's", async () => {
    const own = ["size", "age", "colour"];
    assert.deepEqual(await check(shops["gam for numbers"], shopCases), [...own, "prediction"]);
    const added = ["prediction", "probability_fair", "probability_high", "probability_low"];
    assert.deepEqual(await check(shops["gam for three classes"], shopCases), [...own, ...added]);
    assert.deepEqual(await check(stumps["two targets"], stumpCases), ["x", "prediction_0", "prediction_1"]);
  });

  test("models of format 1 keep their rules", async () => {
    for (const { model, rows } of await savedModels()) {
      if (model.features.some(({ type }) => type === "text")) continue;
      const cellOf = (row, name, at) => [name, row[Array.isArray(row) ? at : name] ?? null];
      await check(
        model,
        rows.map((row) => Object.fromEntries(model.features.map(({ name }, at) => cellOf(row, name, at)))),
      );
    }
  });

  test("names, levels, classes and the table's name stay text", async () => {
    const names = await check(awkward.model, awkward.rows, { name: 'a.b "c"; --\\' });
    for (const label of AWKWARD) assert.ok(names.map(asName).includes(`probability_${asName(label)}`), label);
  });

  test("the table's own columns keep their names and cells, whatever they are called", async () => {
    const clashing = { prediction: 1, x0: 2, margin0: 3, value: 4, best: 5, true: 6, step1: 7, scores: 8 };
    const rows = shopCases.map((row) => ({ ...row, ...clashing }));
    const model = shops["boosted for booleans"];
    const names = await check(model, rows, { prefix: "new_", name: "step1" });
    assert.deepEqual(names.slice(-3), ["new_prediction", "new_probability_false", "new_probability_true"]);
    const [first] = await assertSqlAgrees(database, model, tableOf(rows, {}, "step1"), rows, {
      prefix: "new_",
    });
    assert.deepEqual(first, { ...first, ...clashing });
  });

  test("an added column never has the name of a feature, or of another in a database that folds or cuts names", async () => {
    const long = "é".repeat(40);
    const classes = ["a", "A", `${long}1`, `${long}2`];
    const rows = generate(80, (_, row) => ({ Prediction: row % 4, y: classes[row % 4] }));
    const names = await check(await trainBoostedTrees(rows, { ...SHARP, rounds: 2 }), rows);
    assert.deepEqual(names.slice(0, 3), ["Prediction", "y", "prediction_2"]);
    assert.equal(new Set(names.map((name) => name.toLowerCase())).size, 7);
  });

  test("a table in a named schema is found", () =>
    check(stumps["a hinge"], stumpCases, { schema: database.dialect === "postgres" ? "public" : "main" }));

  test("no tree is too deep or too full, and no sum too long", async () => {
    const rows = generate(40, (random, row) => ({ x: row ? Math.floor(random() * 2100) : null }));
    const imported = (tree) => importModel(xgboostStump({ names: ["x"], tree }));
    const chain = await imported(treeOfLeaves(1200, (from) => from + 1));
    const full = await imported(treeOfLeaves(2048, (from, to) => (from + to) / 2));
    await check([chain, full, await imported(treeOfLeaves(1)), await manyStumps(1100, 1)], rows);
  });

  if (database.dialect === "duckdb") {
    test("a large model is lists that the query walks, and agrees under every kind of test", async () => {
      const repeated = (text) =>
        importModel(text.replace(/Tree=0.*(?=end of trees)/s, (tree) => tree.repeat(2100)));
      const imported = [await repeated(lightGbmStump({ decision: 4 })), await repeated(CODE_STUMP)];
      const rows = shop(400).map((row, index) => (index % 9 ? row : { ...row, colour: null }));
      const forests = [];
      for (const label of [(y) => y, (y) => `class ${Math.round(y)}`])
        forests.push(await trainForest(withTarget(rows, label), { target: "y", trees: 100, minLeafRows: 1 }));
      for (const model of [...imported, ...forests])
        assert.match(await exportSql(model, { dialect: "duckdb", table: "t" }), /list_reduce/);
      await check(imported, stumpCases);
      await check(forests, shopCases);
    });
  }

  test("many levels and many classes agree", async () => {
    const rows = generate(700, (_, row) => ({ id: `id${row % 140}`, y: `class ${row % 140}` }));
    const model = await trainBoostedTrees(rows, {
      ...SHARP,
      rounds: 1,
      leaves: 4,
      types: { id: "category" },
    });
    await check(model, [...rows.slice(0, 140), { id: "new" }, { id: null }]);
  });
});

test("a text column is refused by name", async () => {
  const rows = generate(60, (_, row) => ({
    note: row % 2 ? "good fast parcel" : "bad slow parcel",
    y: row % 2,
  }));
  const model = await trainBoostedTrees(rows, { ...QUICK, target: "y", types: { note: "text" } });
  const exported = exportSql(model, { dialect: "sqlite", table: "t" });
  await refused(exported, "UNSUPPORTED_MODEL", /text column "note"/, { column: "note" });
});

test("a model past a database's limit is refused, with the limit", async () => {
  const wide = await manyStumps(1001, 1001);
  await refused(exportSql(wide, { dialect: "sqlite", table: "t" }), "LIMIT_EXCEEDED", /SQLite is 2000/);
  await refused(exportSql(wide, { dialect: "postgres", table: "t" }), "LIMIT_EXCEEDED", /PostgreSQL is 1600/);
  assert.match(await exportSql(wide, { dialect: "duckdb", table: "t" }), /"f1000"/);
});

test("wrong options are refused by name", async () => {
  const model = stumps["a hinge"];
  for (const [options, option] of [
    [undefined, "dialect"],
    [{ dialect: "mysql", table: "t" }, "dialect"],
    [{ dialect: "sqlite" }, "table"],
    [{ dialect: "sqlite", table: "a\0b" }, "table"],
  ])
    await refused(exportSql(model, options), "INVALID_OPTION", new RegExp(option), { option });
});
