// The trees section has a reader and a writer in Rust, and another pair in TypeScript. They must agree.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { importModel } from "coppice/interop";
import { buildSync } from "esbuild";
import { importSources } from "../../pkg-scripts/import-sources.js";
import { putTogether, takeApart } from "../fuzz/container.js";
import { samples } from "../fuzz/seeds.js";
import { assertClose } from "../support/assert-close.js";
import { denseOf, libraryPredictions } from "../support/foreign.js";
import { randomStream } from "../support/random.js";
import { lightGbmStump, xgboostStump } from "../support/stumps.js";
import { generate, pick } from "../support/tables.js";
import { withTreesOnly } from "../support/trees-only.js";

const { Curve, TestKind, readSection, writeSection } = await importSources(
  ["layout", "read", "write"].map((name) => `src/js/model/trees/section/${name}.ts`),
);

const write = (section) => Buffer.from(writeSection(section, assert.fail));
const bodyOf = (model, wanted) => takeApart(model.save()).sections.find(({ tag }) => tag === wanted).body;

function sectionOf(model) {
  const section = readSection(bodyOf(model, "TREE"));
  return { ...section, trees: [...section.trees] };
}

const WORDS = ["cheap", "late", "broken", "lovely", "quick", "plain", "heavy", "bright"];
const orders = generate(1500, (random) => {
  const [size, shop, colour] = [random() - 0.5, Math.floor(random() * 200), Math.floor(random() * 3)];
  const words = Array.from({ length: 5 }, () => pick(random, WORDS));
  const day = new Date(1.7e12 + Math.floor(random() * 9000) * 3.6e6);
  const isSunday = day.getUTCDay() === 0;
  const effects = 3 * Math.abs(size) + (shop % 7) / 3 + colour + words.includes("late") + 2 * isSunday;
  return {
    size: random() < 0.15 ? null : size,
    shop: random() < 0.05 ? null : `shop ${shop}`,
    colour: ["red", "green", "blue"][colour],
    note: words.join(" "),
    day,
    y: effects + random(),
  };
});
const rows = orders.map(({ y, ...features }) => features);
const amounts = orders.map(({ y }) => y);
const two = amounts.map((amount) => amount > 4);
const four = amounts.map((amount) => "abcd"[Math.min(3, Math.floor(amount / 1.7))]);
const weight = generate(rows.length, (random) => 0.5 + random());

/** The target depends on features whose indexes take one, two and three bytes. */
const WIDE = [3, 200, 17_000];
const wideRows = generate(100, (random) => {
  const row = new Array(17_001).fill(0);
  for (const feature of WIDE) row[feature] = random();
  return row;
});
const wideTarget = wideRows.map((row) => WIDE.reduce((sum, feature) => sum + row[feature], 0));

const onOrders = (train, options) => async () => ({
  model: await train(rows, { types: { note: "text", shop: "category" }, threads: 1, ...options }),
  table: rows,
});
const boost = (options) => onOrders(trainBoostedTrees, { rounds: 10, minLeafRows: 3, ...options });

/** The engine writes an imported model's trees again, with the kinds of test that only LightGBM has. */
const continued = (text) => async () => {
  const continueFrom = await importModel(text);
  const table = generate(60, (random, row) =>
    continueFrom.features.map(({ type, categories }) =>
      type === "category" ? pick(random, categories ?? [0, 1, 2]) : row % 4 && 60 * random() - 5,
    ),
  );
  const target = table.map((_, row) => row % (continueFrom.classes?.length ?? 7));
  const named = table.map((row) =>
    Object.fromEntries(continueFrom.features.map(({ name }, index) => [name, row[index]])),
  );
  return {
    model: await trainBoostedTrees(named, { target, continueFrom, rounds: 2, threads: 1 }),
    table: named,
  };
};

const TRAININGS = {
  "boosted amounts": boost({ target: amounts, rounds: 40 }),
  "boosted weighted amounts": boost({ target: amounts, weight }),
  "boosted huge amounts": boost({ target: amounts.map((amount) => amount * 1e55) }),
  "boosted counts": boost({ target: amounts.map(Math.floor), loss: "poisson" }),
  "two boosted classes": boost({ target: two }),
  "four boosted classes": boost({ target: four }),
  "a boosted ranking": boost({ target: amounts.map(Math.floor), group: rows.map((_, row) => row % 50) }),
  "a default model of amounts": onOrders(trainBoostedTrees, { target: amounts, weight }),
  "a default model of four classes": onOrders(trainBoostedTrees, { target: four }),
  "a default model of forty classes": onOrders(trainBoostedTrees, {
    target: amounts.map((amount) => `class ${Math.floor(amount * 5)}`),
    maxBytes: 20_000,
  }),
  "a refit after folds": boost({ target: two, rounds: 6, earlyStopping: 3 }),
  "trees with no split": boost({ target: amounts, minGain: 1e12 }),
  "a forest of amounts": onOrders(trainForest, { target: amounts, trees: 4 }),
  "a forest of four classes": onOrders(trainForest, { target: four, trees: 2 }),
  "a GAM of amounts": onOrders(trainGam, { target: amounts, rounds: 10, weight }),
  "a GAM of four classes": onOrders(trainGam, { target: four, rounds: 4 }),
  "a wide table": async () => ({
    model: await trainBoostedTrees(denseOf(wideRows), { target: wideTarget, rounds: 8, threads: 1 }),
    table: wideRows,
  }),
  "a continued LightGBM model": continued(
    readFileSync(new URL("../fixtures/interop/lightgbm.txt", import.meta.url), "utf8"),
  ),
  "a continued model that takes 0 as missing": continued(lightGbmStump({ decision: 4 })),
};
const trained = [];
for (const [name, train] of Object.entries(TRAININGS)) {
  const { model, table } = await train();
  trained.push({ name, model: await withTreesOnly(model), table });
}

/** A row's features, as docs/file-format.md describes them. */
function featuresOf(row, columns) {
  if (Array.isArray(row)) return row;
  return columns.flatMap(({ name, type, categories, vocabulary }) => {
    const cell = row[name];
    if (type === "date") {
      const [month, day] = [cell.getUTCMonth(), cell.getUTCDate()];
      const yearday = (Date.UTC(2000, month, day) - Date.UTC(2000, 0, 0)) / 86_400_000;
      return [cell.getTime(), month + 1, cell.getUTCDay(), cell.getUTCHours(), day, yearday];
    }
    if (type === "text")
      return vocabulary
        .flatMap((word) => (typeof word === "number" ? new Array(word).fill("") : word))
        .map((word) => cell.split(" ").filter((one) => one === word).length);
    if (type === "category") {
      const code = categories.map(String).indexOf(String(cell));
      return code < 0 ? Number.NaN : code;
    }
    return cell ?? Number.NaN;
  });
}

function goesLeft({ test: { kind, threshold, codes }, missingLeft }, value) {
  if (Number.isNaN(value) || (kind === TestKind.nonZeroAtMost && value === 0)) return missingLeft;
  if (!codes) return value <= threshold;
  return (kind === TestKind.oneOf ? value >= 0 : value > -1) && codes.includes(Math.trunc(value));
}

function marginsOf({ base, trees }, features) {
  const margins = [...base];
  for (const { output, splits, leaves } of trees) {
    let node = splits.length > 0 ? 0 : ~0;
    while (node >= 0) {
      const split = splits[node];
      node = goesLeft(split, features[split.test.feature]) ? split.left : split.right;
    }
    margins[output] += leaves[~node].value;
  }
  return margins;
}

const CURVES = {
  [Curve.identity]: (x) => x,
  [Curve.logistic]: (x) => 1 / (1 + Math.exp(-x)),
  [Curve.softmax]: (x, _, all) => 1 / all.reduce((sum, other) => sum + Math.exp(other - x), 0),
  [Curve.exp]: (x) => Math.exp(x),
  [Curve.signedSquare]: (x) => x * Math.abs(x),
  [Curve.softplus]: (x) => Math.log1p(Math.exp(x)),
  [Curve.step]: (x) => Number(x > 0),
  [Curve.sorted]: (_, at, all) => all.toSorted((a, b) => a - b)[at],
  [Curve.softplusGaps]: (_, at, all) =>
    all.slice(0, at + 1).reduce((sum, x) => sum + 1e-6 + x + Math.log1p(Math.exp(-x))),
};

/** Walking the trees that the reader gives must predict what the engine predicts for `table`. */
function assertPredictsAlike(model, table, features) {
  const section = sectionOf(model);
  const margins = features.map((row) => marginsOf(section, row));
  assert.deepEqual([...model.predictBatch(table, { output: "margin" })], margins.flat());
  const linked = margins.map((row) =>
    row.map((margin) => margin * section.factor).map(CURVES[section.curve]),
  );
  assertClose(libraryPredictions(model, table), linked, 1e-12);
}

/** The same tree, with its splits (apart from the root) and its leaves numbered backwards. */
function renumbered({ output, splits, leaves }) {
  const moved = (node) => (node < 0 ? ~(leaves.length - 1 - ~node) : splits.length - node);
  const linked = splits.map((split) => ({ ...split, left: moved(split.left), right: moved(split.right) }));
  return {
    output,
    splits: [...linked.slice(0, 1), ...linked.slice(1).reverse()],
    leaves: leaves.toReversed(),
  };
}

for (const { name, model, table } of trained) {
  test(`the engine predicts alike from what TypeScript writes for ${name}`, async () => {
    const section = sectionOf(model);
    const bytes = write(section);
    assert.ok(write({ ...section, trees: section.trees.map(renumbered) }).equals(bytes), "renumbered");
    const file = takeApart(model.save());
    file.sections.find(({ tag }) => tag === "TREE").body = bytes;
    const rewritten = await loadModel(putTogether(file));
    assert.equal(rewritten.treeCount, model.treeCount);
    const margins = (one) => one.predictBatch(table, { output: "margin" });
    assert.deepEqual(margins(rewritten), margins(model));
    const effects = (one) => one.explain(table[0]).contributions.map(({ effect }) => effect);
    assert.deepEqual(effects(rewritten), effects(model));
  });

  test(`TypeScript reads the trees that the engine predicts with for ${name}`, () => {
    const { columns } = JSON.parse(bodyOf(model, "HEAD")).schema;
    const features = table.map((row) => featuresOf(row, columns));
    assertPredictsAlike(model, table, features);
  });
}

test("those models use every encoding that the engine writes", () => {
  const sections = trained.map(({ model }) => sectionOf(model));
  const trees = sections.flatMap((section) => section.trees);
  const splits = trees.flatMap((tree) => tree.splits);
  const tests = splits.map((split) => split.test);
  const covers = trees.flatMap(({ leaves }) => leaves.map(({ cover }) => cover));
  assert.deepEqual(new Set(tests.map(({ kind }) => kind)), new Set(Object.values(TestKind)));
  assert.deepEqual(
    new Set(sections.map(({ curve }) => curve)),
    new Set([Curve.identity, Curve.logistic, Curve.softmax, Curve.exp]),
  );
  const found = {
    "a feature index of three bytes": tests.some(({ feature }) => feature >= 2 ** 14),
    "a negative threshold": tests.some(({ threshold }) => threshold < 0),
    "a split of missing values from the rest": tests.some(({ threshold }) => threshold === Infinity),
    "a set of many codes": tests.some(({ codes }) => codes?.length > 30 && codes.at(-1) >= 128),
    "missing values on each side": new Set(splits.map(({ missingLeft }) => missingLeft)).size === 2,
    "a gain beyond float32": splits.some(({ gain }) => gain > 1e39),
    "a tree with no split": trees.some((tree) => tree.splits.length === 0),
    "a tree of over 256 leaves": trees.some(({ leaves }) => leaves.length > 256),
    "a whole cover of two bytes": covers.some((cover) => Number.isInteger(cover) && cover >= 128),
    "a fractional cover": covers.some((cover) => !Number.isInteger(cover)),
  };
  for (const [what, isFound] of Object.entries(found)) assert.ok(isFound, what);
});

test("the engine predicts with the trees that TypeScript writes, for every curve", async () => {
  const stumps = ["regression sqrt", "cross_entropy_lambda", "binary sigmoid:0.5"].map((objective) =>
    lightGbmStump().replace(/objective=.*/, `objective=${objective}`),
  );
  const sources = [...samples(".lightgbm"), ...samples(".xgboost"), ...stumps];
  sources.push(xgboostStump({ objective: "binary:hinge" }));
  for (const objective of ["reg:quantileerror", "reg:expectileerror"]) {
    sources.push({ ...xgboostStump({ objective, base: "[3,3.5,4]", targets: 3 }), version: [3, 4, 0] });
  }
  const random = randomStream(2);
  const value = () => pick(random, [Number.NaN, 0, 1, 2, 3, random(), 8 * random() - 4]);
  const curves = new Set();
  for (const source of sources) {
    const model = await importModel(source);
    const features = Array.from({ length: 200 }, () => model.features.map(value));
    assertPredictsAlike(model, denseOf(features), features);
    curves.add(sectionOf(model).curve);
  }
  assert.deepEqual(curves, new Set(Object.values(Curve)));
});

test("a gain is rounded to its upper half, and a threshold of -0 is written as 0", () => {
  const stump = (threshold, gain) => {
    const split = { test: { feature: 0, kind: TestKind.atMost, threshold }, left: ~0, right: ~1, gain };
    const leaf = { value: 1, cover: 1 };
    const trees = [{ output: 0, splits: [split], leaves: [leaf, leaf] }];
    return write({ features: 1, curve: Curve.identity, factor: 1, base: [0], trees });
  };
  const gainOf = (gain) => [...readSection(stump(0, gain)).trees][0].splits[0].gain;
  const step = 2 ** -20;
  assert.deepEqual([1 + 0.49 * step, 1 + 0.5 * step, Number.NaN].map(gainOf), [1, 1 + step, 0]);
  assertClose(gainOf(Infinity), 1e300, step);
  assert.deepEqual(stump(-0, 1), stump(0, 1));
});

test("coppice/predict does not load the writer", () => {
  const loadsWriter = (entry) =>
    buildSync({
      entryPoints: [fileURLToPath(new URL(`../../dist/node/${entry}.js`, import.meta.url))],
      bundle: true,
      treeShaking: false,
      format: "esm",
      platform: "node",
      write: false,
    }).outputFiles[0].text.includes("a split is on feature");
  assert.deepEqual(["interop", "predict"].map(loadsWriter), [true, false]);
});
