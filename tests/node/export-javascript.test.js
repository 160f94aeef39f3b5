import assert from "node:assert/strict";
import { test } from "node:test";
import { loadModel, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { exportJavaScript, importModel } from "coppice/interop";
import { assertJavaScriptAgrees, importText } from "../support/exports/agree.js";
import {
  awkwardModel,
  fixture,
  savedModels,
  shopCases,
  shopModels,
  stumpCases,
  stumpModels,
  trendModel,
} from "../support/exports/models.js";
import { anyCell, anyText, spellingModels } from "../support/exports/spellings.js";
import { lightGbmStump } from "../support/stumps.js";
import { csvOf, generate, pick, refused } from "../support/tables.js";

const shops = await shopModels();

/** What a call returns, or how it refuses. */
function outcome(call) {
  try {
    return call();
  } catch ({ name, code, message, column }) {
    return { name, code, message, column };
  }
}

function assertSameOutcomes(module, model, rows) {
  for (const row of rows)
    assert.deepEqual([row, outcome(() => module.predict(row))], [row, outcome(() => model.predict(row))]);
}

for (const [name, model] of Object.entries(shops)) {
  test(`the module of ${name} agrees, with missing values and unseen levels`, async () => {
    const module = await assertJavaScriptAgrees(model, shopCases);
    assert.deepEqual(
      Object.keys(module),
      model.classes ? ["predict", "probabilities", "probability"] : ["predict"],
    );
  });
}

test("imported models agree under every link and kind of test", async () => {
  for (const model of Object.values(await stumpModels())) await assertJavaScriptAgrees(model, stumpCases);
  const spaced = await importModel(lightGbmStump().replace("feature_names=x", "feature_names=age_years"));
  await assertJavaScriptAgrees(spaced, [{ "age years": 0 }, { "age years": 1 }]);
});

test("models of format 1 keep their rules for rows and frames", async () => {
  for (const { model, rows } of await savedModels()) await assertJavaScriptAgrees(model, rows);
  const { rows, files } = JSON.parse(fixture("format-1-cells/answers.json"));
  const frames = await Promise.all(files.map((file) => readCsv(file)));
  const model = await loadModel(fixture("format-1-cells/model.coppice"));
  await assertJavaScriptAgrees(model, [...rows, ...frames.flatMap((frame) => [...frame])]);
});

for (const [seed, { name, model, own }] of (await spellingModels()).entries()) {
  test(`cells in any spelling are read or refused as by a model of ${name}`, async () => {
    const module = await importText(await exportJavaScript(model));
    const rows = generate(500, (random) => ({ x: anyCell(random, own) }), seed);
    const answers = new Set(rows.map((row) => outcome(() => model.predict(row))).filter(Number.isFinite));
    assert.ok(answers.size > 2, "the model tells cells apart");
    assertSameOutcomes(module, model, rows);
    const written = generate(
      60,
      (random, row) => ({ x: row % 30 ? own[row] : anyText(random, own).trim(), row }),
      seed,
    );
    assertSameOutcomes(module, model, await readCsv(csvOf(written, "\t"), { delimiter: "\t", like: model }));
  });
}

test("rows of any form, and labels, are taken or refused as by the model", async () => {
  const model = shops["boosted for three classes"];
  const module = await importText(await exportJavaScript(model));
  const [row] = shopCases;
  const { size, ...lacking } = row;
  const { age, ...optional } = row;
  const rows = [Object.values(row), [1], [row], lacking, optional, { ...optional, Age: 3 }, null, "row"];
  assertSameOutcomes(module, model, rows);
  assert.equal(module.predict(lacking, { allowAbsent: true }), model.predict(lacking, { allowAbsent: true }));
  assert.deepEqual(shopCases.map(module.predict), model.predictBatch(shopCases));
  for (const label of [undefined, "other"])
    assert.deepEqual(
      outcome(() => module.probability(row, label)),
      outcome(() => model.probability(row, label)),
    );
  assert.equal(module.probability(row, "low"), module.probabilities(row)[model.classes.indexOf("low")]);
  const binary = await importText(await exportJavaScript(shops["boosted for booleans"]));
  assert.deepEqual([binary.probability(row, false), binary.probability(row)], binary.probabilities(row));
});

test("a threshold and the positive class work as in the model", async () => {
  for (const name of [
    "boosted with a threshold for churned",
    "boosted with no positive class",
    "gam for numbers",
  ]) {
    const model = shops[name];
    const module = await importText(await exportJavaScript(model));
    for (const options of [{ threshold: 0.9 }, { threshold: 90 }, { treshold: 0.9 }]) {
      const decide = (predictor) => outcome(() => shopCases.map((row) => predictor.predict(row, options)));
      assert.deepEqual(decide(module), decide(model));
    }
    const chance = (predictor) => outcome(() => predictor.probability(shopCases[0]).toFixed(9));
    if (model.classes) assert.deepEqual(chance(module), chance(model));
  }
});

test("a trend goes on past the last day, as in the model", async () => {
  const { model, rows } = await trendModel();
  const module = await assertJavaScriptAgrees(model, rows);
  assert.ok(module.predict(rows[519]) > module.predict(rows[399]) + 20);
});

test("the linear part of each text column is added to each output", async () => {
  const words = [
    ["late", "parcel", "東京"],
    ["refund", "charged", "🙂"],
    ["broken", "crashes", "C++"],
  ];
  const rows = generate(400, (random, row) => {
    const text = () =>
      `${pick(random, words[row % 3])}${pick(random, ["", "s", "ly"])} ${pick(random, words.flat())} n${row % 50}`;
    return { size: random(), title: text(), body: row % 7 ? text() : null, y: `team ${row % 3}` };
  });
  const model = await trainBoostedTrees(rows.slice(0, 300), {
    target: "y",
    types: { title: "text", body: "text" },
  });
  assert.equal((await exportJavaScript(model)).match(/ gaps: \[/g).length, 2);
  await assertJavaScriptAgrees(model, rows);
});

test("names, levels and classes stay text", async () => {
  const { model, rows } = await awkwardModel();
  await assertJavaScriptAgrees(model, rows);
  assert.doesNotMatch(await exportJavaScript(model), /<\/script|<!--|[\r\u2028]/i);
});

test("a module stands alone, and has only the readers that its columns need", async () => {
  const text = await exportJavaScript(shops["boosted for numbers"]);
  assert.doesNotMatch(text, /\b(?:import|require|eval|Function|WebAssembly)\b/);
  assert.match(text, /function levelReader/);
  assert.doesNotMatch(text, /function (?:splitDate|scanWords)/);
});

test("anything but a tree model is refused", () =>
  refused(exportJavaScript({}), "INVALID_MODEL", /tree model/));
