import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { exportLightGbm, importModel } from "coppice/interop";
import { loadModel } from "coppice/predict";
import fc from "fast-check";
import { assertClose } from "../support/assert-close.js";
import { assertMatchesLibrary } from "../support/foreign.js";
import { penguinRows } from "../support/penguins.js";
import { lightGbmStump, xgboostStump } from "../support/stumps.js";

const urlOf = (name) => new URL(`../fixtures/interop/${name}`, import.meta.url);
const [json, ubjson, text] = ["xgboost.json", "xgboost.ubj", "lightgbm.txt"].map((name) =>
  readFileSync(urlOf(name)),
);
const outputs = JSON.parse(readFileSync(urlOf("outputs.json")));
const rows = penguinRows.filter((_, row) => row % 9 === 0);
const latin1 = (characters) => Buffer.from(characters, "latin1");

test("imported models predict and explain from labels as their libraries do, also once saved", async () => {
  for (const [file, expected] of [
    [json, outputs.xgboost],
    [ubjson, outputs.xgboost],
    [text, outputs.lightgbm],
  ]) {
    const model = await importModel(file);
    assert.deepEqual(model.features[2], {
      name: "band",
      type: "category",
      categories: [170, 180, 190, 200, 210, 220, 230],
    });
    assertMatchesLibrary(model, rows, expected);
    assertMatchesLibrary(await loadModel(model.save()), rows, expected);
    assertMatchesLibrary(await importModel(await exportLightGbm(model)), rows, expected);
  }
});

test("an early-stopped model ends at its best round unless told otherwise", async () => {
  const [best, all] = [await importModel(json), await importModel(json, { iterations: "all" })];
  assert.ok(best.treeCount < all.treeCount);
  assertClose(all.predictBatch(rows, { output: "margin" }), outputs.xgboost.allMargin, 1e-5);
});

test("every kind of source, CRLF and a BOM give the same model", async () => {
  const windows = (content) => `\ufeff${content.replaceAll("\n", "\r\n")}`;
  const indented = JSON.stringify(JSON.parse(json), null, 2);
  const sources = [
    [
      json,
      [
        `${json}`,
        JSON.parse(json),
        windows(indented),
        Buffer.from(windows(indented)),
        ubjson,
        urlOf("xgboost.ubj"),
      ],
    ],
    [
      text,
      [
        windows(`${text}`),
        Buffer.from(windows(`${text}`)),
        new Blob([text]),
        new Response(text),
        Uint8Array.from(text).buffer,
      ],
    ],
  ];
  for (const [plain, others] of sources) {
    const expected = (await importModel(plain)).save();
    for (const source of others) assert.deepEqual((await importModel(source)).save(), expected);
  }
});

function stepsAround(value) {
  const bits = new BigInt64Array(Float64Array.of(value).buffer)[0];
  return [...new Float64Array(BigInt64Array.of(bits - 1n, bits, bits + 1n).buffer)].filter(
    (x) => !Number.isNaN(x),
  );
}

test("values at and beside an XGBoost threshold go where float32 sends them", async () => {
  const thresholds = [
    0,
    1,
    -1,
    0.1,
    2 ** -149,
    3.4028234e38,
    -3.4028234e38,
    ...fc.sample(fc.float({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 60 }),
  ];
  for (const threshold of thresholds.map(Math.fround)) {
    const model = await importModel(xgboostStump({ threshold }));
    const bits = new Int32Array(Float32Array.of(threshold).buffer)[0];
    const singles = [...new Float32Array(Int32Array.of(bits - 1, bits + 1).buffer), -(2 ** -149), threshold];
    const near = singles
      .filter(Number.isFinite)
      .flatMap((x) => [x, (x + threshold) / 2])
      .flatMap(stepsAround);
    for (const x of near)
      assert.equal(model.predict([x]), Math.fround(x) < threshold ? 1 : 2, `${x} against ${threshold}`);
  }
});

test("values at and beside a LightGBM threshold go where float64 sends them, with tiny ones as 0", async () => {
  const band = Math.fround(1e-35);
  for (const threshold of [0.1, -7, 0, band, -band, 1e-40, 1e300]) {
    const model = await importModel(lightGbmStump({ threshold }));
    for (const x of [threshold, band, -band, 0, Number.POSITIVE_INFINITY].flatMap(stepsAround)) {
      assert.equal(
        model.predict([x]),
        (Math.abs(x) <= band ? 0 : x) <= threshold ? 1 : 2,
        `${x} against ${threshold}`,
      );
    }
    assert.equal(model.predict([null]), model.predict([0]));
  }
});

test("base_score counts in each of its spellings", async () => {
  const probability = async (base) =>
    (await importModel(xgboostStump({ base, objective: "binary:logistic", leaves: [0, 0] }))).probability([
      0,
    ]);
  assertClose([await probability("5E-1"), await probability("[5.3E-1]")], [0.5, 0.53], 1e-6);
  const several = await importModel(xgboostStump({ base: "[1E1,2E1,3E1]", targets: 3 }));
  assert.deepEqual(several.predict([0]), [11, 20, 30]);
  await assert.rejects(importModel(xgboostStump({ base: "[1,2]", targets: 3 })), /base_score/);
});

test("an entry that a sparse matrix leaves out is missing for XGBoost and 0 for LightGBM", async () => {
  const table = { format: "csr", indptr: [0, 0, 1], indices: [0], values: [0], shape: [2, 1] };
  assert.deepEqual([...(await importModel(xgboostStump())).predictBatch(table)], [2, 1]);
  assert.deepEqual([...(await importModel(lightGbmStump({ decision: 8 }))).predictBatch(table)], [1, 1]);
});

test("what is not a model is told apart, with the way to save one", async () => {
  const cases = [
    [latin1("\x80\x04\x95\x10\0\0\0\0\0\0\0\x8c\x0cxgboost.core"), /pickle.*save_model/],
    [latin1(`binf\0\0\0?${"\0".repeat(132)}`), /old binary.*save_model/],
    [latin1(`\0\0\0?\x05${"\0".repeat(131)}\x0f\0\0\0\0\0\0\0binary:logistic`), /old binary.*save_model/],
    ["booster[0]:\n0:[f0<2] yes=1,no=2,missing=1\n\t1:leaf=0.4\n", /text dump.*save_model/],
    ["0:[f0<2] yes=1,no=2,missing=1\n", /text dump.*save_model/],
    ['[\n  { "nodeid": 0, "leaf": 0.4 }\n]', /dump.*save_model/],
    [{ name: "tree", tree_info: [] }, /LightGBM's JSON dump.*save_model/],
    ["<!DOCTYPE html><title>404</title>", /HTML page/],
    [gzipSync(json), /gzip/],
    ["models/churn.json", /file's name/],
    ["", /empty/],
    [new Response("gone", { status: 404 }), /404/],
    [(await importModel(text)).save(), /loadModel/],
    [undefined, /must be/],
  ];
  for (const [source, message] of cases)
    await assert.rejects(importModel(source), { code: "INVALID_MODEL", message });
});

test("a file cut anywhere says so", async () => {
  for (const file of [json, ubjson, text]) {
    for (let length = 1; length < file.length - 1; length += length < 20 ? 1 : 97) {
      await assert.rejects(importModel(file.subarray(0, length)), {
        code: "INVALID_MODEL",
        message: length < 12 ? /save_model/ : /cut off.*save_model/,
      });
    }
  }
  await assert.rejects(importModel(text.subarray(0, text.indexOf("pandas_categorical") + 7)), /cut off/);
});

test("broken trees, unknown objectives and huge sizes are refused", async () => {
  const cases = [
    [xgboostStump({ tree: { left_children: [0, -1, -1] } }), "INVALID_MODEL"],
    [xgboostStump({ tree: { right_children: [9, -1, -1] } }), "INVALID_MODEL"],
    [xgboostStump({ tree: { split_indices: [1, 0, 0] } }), "INVALID_MODEL"],
    [xgboostStump({ leaves: [1, null] }), "INVALID_MODEL"],
    [xgboostStump({ objective: "reg:new" }), "UNSUPPORTED_MODEL"],
    [xgboostStump({ targets: 1e9 }), "LIMIT_EXCEEDED"],
    [xgboostStump({ features: 1e9 }), "LIMIT_EXCEEDED"],
    [lightGbmStump().replace("left_child=-1", "left_child=0"), "INVALID_MODEL"],
    [lightGbmStump().replace("num_leaves=2", "num_leaves=2000000000"), "INVALID_MODEL"],
    [lightGbmStump({ threshold: "soon" }), "INVALID_MODEL"],
    [lightGbmStump().replace("num_cat=0", "is_linear=1"), "UNSUPPORTED_MODEL"],
    [`${lightGbmStump()}pandas_categorical:[[10, 20]]\n`, "UNSUPPORTED_MODEL"],
    [latin1(`{L\0\0\0\0\0\0\0\x01a${"[".repeat(100_000)}`), "LIMIT_EXCEEDED"],
    [latin1("{L\0\0\0\0\0\0\0\x01a[$d#L\0\0\0\x01\0\0\0\0"), "INVALID_MODEL"],
    [`{"learner":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "INVALID_MODEL"],
  ];
  for (const [source, code] of cases)
    await assert.rejects(importModel(source), { name: "CoppiceError", code });
});

test("a million unnamed features, of which one is used, save in a few hundred bytes", async () => {
  const bytes = (await importModel(xgboostStump({ features: 1_000_000 }))).save();
  assert.ok(bytes.length < 400);
  const model = await loadModel(bytes);
  assert.equal(model.features[999_999].name, "f999999");
  assert.equal(model.predict({ f0: 0 }, { allowAbsent: true }), 1);
});

test("labels outside ASCII are read from the versions that save them whole", async () => {
  const document = JSON.parse(json);
  const values = [...new Int8Array(Buffer.from("Île島é"))];
  document.learner.gradient_booster.model.cats.enc[0] = { offsets: [0, 4, 7, 9], values };
  const levels = async (version) => (await importModel({ ...document, version })).features[0].categories;
  assert.deepEqual([await levels([3, 4, 1]), await levels([3, 2, 0])], [["Île", "島", "é"], undefined]);
});
