import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crossValidate, evaluate, predictTable, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { importModel } from "coppice/interop";
import { assertClose, generate, QUICK, refused, shop, toCsr, withTarget } from "../support/tables.js";

const options = { target: "y", ...QUICK };
const rows = shop(500);
const threeClasses = (y) => (y > 4.5 ? "high" : y > 2.5 ? "mid" : "low");
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A LightGBM model whose margins for x = 0, 1, 2, ... are the given ones. */
function lookupModel(objective, margins) {
  const tree = (values, index) => {
    const each = (item) =>
      values
        .slice(1)
        .map((_, split) => item(split))
        .join(" ");
    return `Tree=${index}\nnum_leaves=${values.length}\nnum_cat=0\nsplit_feature=${each(() => 0)}
split_gain=${each(() => 1)}\nthreshold=${each((split) => split + 0.5)}\ndecision_type=${each(() => 2)}
left_child=${each((split) => ~split)}\nright_child=${each((split) => (split + 2 < values.length ? split + 1 : ~(split + 1)))}
leaf_value=${values.join(" ")}\nleaf_weight=${each(() => 1)} 1\nleaf_count=${each(() => 1)} 1\nshrinkage=1\n\n`;
  };
  return importModel(`tree\nversion=v4\nnum_class=${margins.length}\nnum_tree_per_iteration=${margins.length}
label_index=0\nmax_feature_idx=0\nobjective=${objective}\nfeature_names=x\nfeature_infos=[0:20]\n
${margins.map(tree).join("\n")}\nend of trees\n`);
}

test("metrics and baselines match scikit-learn's, with ties and weights", async () => {
  const { cases } = JSON.parse(readFileSync(new URL("../fixtures/metrics.json", import.meta.url), "utf8"));
  const objectives = { 0: "regression", 2: "binary sigmoid:1", 3: "multiclass num_class:3" };
  for (const [index, { classes, margins, x, target, weight, group, scores }] of cases.entries()) {
    const model = await lookupModel(group ? "lambdarank" : objectives[classes], margins);
    const actual = await evaluate(model, { x }, { target, weight: weight ?? undefined, group });
    const assertFigures = (own, expected, part) => {
      assert.deepEqual(Object.keys(own).sort(), Object.keys(expected).sort());
      for (const [name, value] of Object.entries(expected))
        assertClose(own[name], value, 1e-9, `case ${index}, ${part}.${name}`);
    };
    for (const part of ["metrics", "baseline"]) assertFigures(actual[part], scores[part], part);
    for (const part of ["classes", "curve"]) {
      assert.equal(actual[part]?.length, scores[part]?.length);
      for (const [at, expected] of (scores[part] ?? []).entries())
        assertFigures(actual[part][at], expected, part);
    }
    assert.deepEqual(actual.confusion, scores.confusion);
  }
});

test("evaluate skips rows without a target, and names what it cannot score", async () => {
  const labelled = withTarget(rows, threeClasses);
  const model = await trainBoostedTrees(labelled, options);
  const skipping = await evaluate(model, [{ ...rows[0], y: null }, ...labelled]);
  assert.deepEqual({ ...skipping, warnings: [] }, await evaluate(model, labelled));
  assert.equal(skipping.warnings[0].code, "MISSING_TARGET");
  const { confusion } = await evaluate(
    model,
    labelled.filter(({ y }) => y === "mid"),
  );
  assert.deepEqual(confusion.map(sum), [0, 0, labelled.filter(({ y }) => y === "mid").length]);
  await refused(
    evaluate(
      model,
      labelled.map(({ y, ...row }) => row),
    ),
    "INVALID_OPTION",
    /"y"/,
  );
  await refused(evaluate(model, []), "INVALID_DATA", /empty/);
  await refused(evaluate({}, labelled), "INVALID_MODEL", /tree model/);
  const unnamed = await trainBoostedTrees(rows, { ...QUICK, target: rows.map(({ size }) => size) });
  await refused(evaluate(unnamed, rows), "INVALID_OPTION", /needs a "target"/);
});

test("a class that the model never saw counts as wrong, with a warning", async () => {
  for (const label of [threeClasses, (y) => y > 3]) {
    const labelled = withTarget(rows, label);
    const model = await trainBoostedTrees(labelled, options);
    const table = labelled.map((row, i) => (i % 50 === 3 ? { ...row, y: "huge" } : row));
    const { metrics, classes, confusion, warnings } = await evaluate(model, table);
    assertClose(metrics.accuracy, table.filter((row) => model.predict(row) === row.y).length / table.length);
    assert.ok(Object.values(metrics).every(Number.isFinite));
    assert.deepEqual(classes.at(-1), { label: "huge", rows: 10, precision: 0, recall: 0, f1: 0 });
    assert.deepEqual(
      confusion.map(sum),
      classes.map((one) => one.rows),
    );
    assert.deepEqual(
      warnings.map(({ code, column, row }) => [code, column, row]),
      [["UNSEEN_CLASS", "y", 3]],
    );
    assert.match(warnings[0].message, /"huge".*10 of 500/);
    const validated = trainBoostedTrees(labelled, { ...options, validation: { table } });
    await refused(validated, "INVALID_DATA", /"huge"/, { column: "y", row: 3 });
  }
});

test("ranking scores and stopping do not depend on the order of a query's rows", async () => {
  const table = generate(1200, (random, i) => {
    const x = random();
    return { query: i % 60, x, y: Math.floor(3 * x + 2 * random()) };
  });
  const bestFirst = table.toSorted((a, b) => a.query - b.query || b.y - a.y);
  const model = await trainBoostedTrees(bestFirst, { target: "y", group: "query", seed: 1 });
  const [sorted, reversed] = [
    await evaluate(model, bestFirst),
    await evaluate(model, bestFirst.toReversed()),
  ];
  for (const part of ["metrics", "baseline"]) assertClose(sorted[part]["ndcg@10"], reversed[part]["ndcg@10"]);
  assert.ok(sorted.baseline["ndcg@10"] < 0.7);
  // One stump ties half of a query's rows, and their order would be worth far more than the stump is.
  const stump = { target: "y", group: "query", rounds: 1, leaves: 2, validation: { table: bestFirst } };
  const first = await trainBoostedTrees(bestFirst, stump);
  const { metrics } = await evaluate(first, bestFirst.toReversed());
  assertClose(first.report.history[0]["validation.ndcg@10"], metrics["ndcg@10"]);
});

test("predictTable gives what predictBatch and explain give, on any number of threads", async () => {
  const extra = (row, i) => ({
    ...row,
    when: new Date(1.7e12 + row.y * 1e9),
    note: `row ${i} is ${row.y > 3 ? "very" : "not"} big today`,
  });
  const many = shop(6000, 2).map(extra);
  for (const label of [(y) => y, (y) => y > 3, (y) => (y > 3 ? "big" : "small"), threeClasses]) {
    const model = await trainBoostedTrees(withTarget(rows.map(extra), label), options);
    const effects = many
      .slice(0, 300)
      .flatMap((row) => model.explain(row).contributions.map(({ effect }) => effect));
    for (const threads of [1, 3]) {
      for (const output of model.classes ? [undefined, "margin", "probability"] : [undefined, "margin"]) {
        assert.deepEqual(
          await predictTable(model, many, { output, threads }),
          model.predictBatch(many, { output }),
        );
      }
      assert.deepEqual(
        [...(await predictTable(model, many.slice(0, 300), { output: "contributions", threads }))],
        effects,
      );
    }
    assert.equal((await predictTable(model, [])).length, 0);
    await refused(
      predictTable(model, many.with(5000, { ...many[0], size: "big" })),
      "INVALID_DATA",
      /"big"/,
      { row: 5000 },
    );
  }
});

test("predictTable reads a sparse table, and reports its last step", async () => {
  const sparse = toCsr(
    generate(5000, (random) => ({ a: random() < 0.3 ? random() : 0, b: Math.round(random()) })),
  );
  const model = await trainBoostedTrees(sparse, { ...QUICK, target: "a" });
  let last;
  const onProgress = (progress) => {
    last = progress;
  };
  assert.deepEqual(await predictTable(model, sparse, { onProgress }), model.predictBatch(sparse));
  assert.deepEqual([last.done, last.total], [5000, 5000]);
});

test("cross-validation estimates the score on new rows, not on those trained on", async () => {
  for (const [train, settings] of [
    [trainBoostedTrees, QUICK],
    [trainForest, { trees: 20 }],
    [trainGam, { rounds: 100 }],
  ]) {
    const { metrics, baseline, folds } = await crossValidate(train, rows, { target: "y", ...settings });
    const fresh = await evaluate(await train(rows, { target: "y", ...settings }), shop(2000, 2));
    assert.equal(folds.length, 5);
    assertClose(metrics.rmse ** 2, sum(folds.map((fold) => fold.metrics.rmse ** 2)) / 5);
    assertClose(metrics.rmse / fresh.metrics.rmse, 1, 0.2, train.name);
    assert.ok(metrics.rmse < baseline.rmse);
  }
  const noise = generate(300, (random) => ({ a: random(), b: random(), y: random() }));
  const memorising = { ...options, leaves: 60, minLeafRows: 1, rounds: 30 };
  assert.ok((await crossValidate(trainBoostedTrees, noise, memorising)).metrics.r2 < 0);
});

test("folds are stratified, hold every row once, and follow the seed", async () => {
  const labelled = withTarget(rows, threeClasses);
  const run = (seed) => crossValidate(trainBoostedTrees, labelled, { ...options, folds: 4, seed });
  const scores = await run(1);
  for (const [place, label] of ["high", "low", "mid"].entries()) {
    const count = labelled.filter(({ y }) => y === label).length;
    assert.equal(sum(scores.confusion[place]), count);
    assert.ok(scores.folds.every(({ confusion }) => Math.abs(sum(confusion[place]) - count / 4) < 1));
  }
  assert.deepEqual(await run(1), scores);
  assert.notDeepEqual((await run(2)).metrics, scores.metrics);
});

test("a class of one row does not upset any learner's folds", async () => {
  for (const label of [(y, i) => (i === 7 ? "lone" : `${y > 3}`), (_, i) => (i === 7 ? "lone" : "rest")]) {
    for (const [train, settings] of [
      [trainBoostedTrees, {}],
      [trainForest, { trees: 5 }],
      [trainGam, { rounds: 5 }],
    ]) {
      const { metrics, confusion } = await crossValidate(train, withTarget(shop(90), label), {
        target: "y",
        folds: 3,
        ...settings,
      });
      assert.equal(sum(confusion.map(sum)), 90);
      assert.ok(Object.values(metrics).every(Number.isFinite), JSON.stringify(metrics));
    }
  }
});

test("queries stay whole in cross-validation", async () => {
  // Each query has its own order, which only its own rows could teach.
  const favourite = generate(40, (random) => Math.round(random()));
  const table = generate(800, (random, i) => {
    const [query, side] = [i % 40, Math.round(random())];
    return { query, tag: `t${query}-${side}`, y: Number(side === favourite[query]) };
  });
  const settings = { ...options, group: "query", rounds: 30 };
  assert.ok((await evaluate(await trainBoostedTrees(table, settings), table)).metrics["ndcg@5"] > 0.95);
  assert.ok((await crossValidate(trainBoostedTrees, table, settings)).metrics["ndcg@5"] < 0.75);
});

test("cross-validation reports progress, can be stopped, and refuses what it cannot do", async () => {
  const steps = [];
  await crossValidate(trainBoostedTrees, rows, {
    ...options,
    folds: 3,
    onProgress: (step) => steps.push(step),
  });
  assert.deepEqual([steps.at(-1).done, steps.at(-1).total], [3, 3]);
  assert.equal(
    (await crossValidate(trainBoostedTrees, rows, { ...options, finishEarly: AbortSignal.abort() })).folds
      .length,
    1,
  );
  await assert.rejects(crossValidate(trainBoostedTrees, rows, { ...options, signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
  await refused(crossValidate(trainBoostedTrees, rows.slice(0, 3), options), "INVALID_OPTION", /only 3 rows/);
  await refused(
    crossValidate(trainBoostedTrees, rows, { ...options, folds: 1 }),
    "INVALID_OPTION",
    /"folds"/,
  );
  await refused(crossValidate(trainForest, rows, options), "INVALID_OPTION", /no option "rounds"/);
  await refused(crossValidate(evaluate, rows, options), "INVALID_OPTION", /first argument/);
});
