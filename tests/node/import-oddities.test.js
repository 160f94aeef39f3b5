// Labels, intercepts and objectives at the edges of what XGBoost and LightGBM save.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import { exportLightGbm, importModel } from "coppice/interop";
import { assertClose } from "../support/assert-close.js";
import { lightGbmStump, xgboostStump } from "../support/stumps.js";

/** The JSON of a stump that gives 2 for the second of its labels, and 1 for any other and for a missing one. */
function labelledStump(encoding) {
  const sets = { categories: [1], categories_nodes: [0], categories_segments: [0], categories_sizes: [1] };
  const document = xgboostStump({ tree: { split_type: [1, 0, 0], default_left: [1, 0, 0], ...sets } });
  document.learner.gradient_booster.model.cats = { enc: ["ENCODING"] };
  return JSON.stringify(document).replace('"ENCODING"', encoding);
}

const predictions = (model, cells) => {
  const byRow = cells.map((cell) => model.predict([cell]));
  assert.deepEqual([...model.predictBatch({ f0: cells })], byRow);
  return byRow;
};

test("64-bit labels match as bigints and as text, and are refused once they are rounded", async () => {
  const text = labelledStump('{"type":15,"values":[-9007199254740992,-9007199254740993,7]}');
  const model = await importModel(text);
  const cells = [-9007199254740993n, "-9007199254740993", -9007199254740992n, 7];
  assert.deepEqual(predictions(model, cells), [2, 2, 1, 1]);
  assert.match(
    await exportLightGbm(model),
    /pandas_categorical:\[\[-9007199254740992,-9007199254740993,7\]\]/,
  );
  await assert.rejects(importModel(JSON.parse(text)), { code: "INVALID_MODEL", message: /text or bytes/ });
});

test("a threshold that is written as a long integer is still a number", async () => {
  const model = await importModel(JSON.stringify(xgboostStump({ threshold: 1.7e18 })));
  assert.deepEqual(predictions(model, [1.6e18, 1.8e18]), [1, 2]);
});

test("unsigned labels are read from their signed bits", async () => {
  const labels = [];
  for (const type of [11, 12, 13, 14, 15, 16]) {
    labels.push(
      (await importModel(labelledStump(`{"type":${type},"values":[0,-1]}`))).features[0].categories[1],
    );
  }
  assert.deepEqual(labels, [-1, 65535, -1, 4294967295, -1, "18446744073709551615"]);
});

test("an empty label is a level, except in a file, where pandas takes it as missing", async () => {
  const model = await importModel(labelledStump('{"offsets":[0,1,1],"values":[97]}'));
  assert.deepEqual(predictions(model, ["", null, Number.NaN, "a", " "]), [2, 1, 1, 1, 1]);
  assert.deepEqual([...model.predictBatch(await readCsv("f0,n\na,1\n,2\n ,3"))], [1, 1, 1]);
});

const stumpOf = (version, settings) => importModel({ ...xgboostStump(settings), version });

test("an intercept of 0 or 1 is read as that version of XGBoost reads it", async () => {
  const margin = async (version, base) =>
    (await stumpOf(version, { objective: "binary:logistic", base, leaves: [0, 0] })).margins([0])[0];
  const logit = (share) => Math.log(share / (1 - share));
  assertClose([await margin([3, 2], "0"), await margin([3, 2], "1e-8")], [logit(1e-6), logit(1e-6)], 1e-6);
  assertClose(await margin([3, 0], "1e-8"), logit(1e-8), 1e-6);
  assertClose(await margin([3, 2], "1"), -logit(1e-6), 1e-2);
  await assert.rejects(margin([3, 2], "2"), /base_score/);
  assert.equal((await stumpOf([3, 2], { objective: "count:poisson", base: "0" })).predict([0]), 0);
});

test("several quantiles are sorted from XGBoost 3.4 on, and their margins are not", async () => {
  const settings = { objective: "reg:quantileerror", base: "[5,4,3]", targets: 3 };
  const [before, after] = [await stumpOf([3, 3], settings), await stumpOf([3, 4], settings)];
  assert.deepEqual(before.predict([0]), [6, 4, 3]);
  assert.deepEqual([after.predict([0]), after.margins([0])].flat(), [3, 4, 6, 6, 4, 3]);
  await assert.rejects(exportLightGbm(after), { code: "UNSUPPORTED_MODEL" });
});

test("several expectiles start at their intercepts, and all move with the first", async () => {
  const model = await stumpOf([3, 4], {
    objective: "reg:expectileerror",
    base: "[10,10.5,5000]",
    targets: 3,
  });
  assertClose(model.predictBatch([[0], [1]]), [11, 11.5, 5001, 12, 12.5, 5002], 1e-6);
});

test("the reasons for a sorted quantile or an expectile add up to it", async () => {
  for (const objective of ["reg:quantileerror", "reg:expectileerror"]) {
    const model = await stumpOf([3, 4], { objective, base: "[3,3.5,4]", targets: 3 });
    const sums = [0, 1, 2].map((output) => {
      const { baseline, contributions } = model.explain([1], { output, scale: "output" });
      return baseline + contributions[0].effect;
    });
    assertClose(sums, model.predict([1]), 1e-9);
  }
});

test("an ordered category's labels are never given to an integer that LightGBM took as a category", async () => {
  const open = (range, labels) =>
    importModel(
      `${lightGbmStump()}pandas_categorical:${JSON.stringify([labels])}\n`
        .replace("max_feature_idx=0", "max_feature_idx=1")
        .replace("names=x", "names=x c")
        .replace("[0:1]", `${range} -1:0:1`),
    );
  await assert.rejects(open("[0:2]", [10, 20, 30]), { code: "UNSUPPORTED_MODEL" });
  assert.equal((await open("[0:2]", ["s", "m", "l"])).features[1].categories, undefined);
  assert.deepEqual((await open("[0:9]", [10, 20, 30])).features[1].categories, [10, 20, 30]);
  assert.deepEqual((await open("[0:1]", [10, 20])).features[1].categories, [10, 20]);
});
