// Values that are not of this realm's classes, as they come from a frame or a test runner.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { prepareDataset, tokenize, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { loadModel } from "coppice/predict";

const TABLE = `({
  day: Array.from({ length: 200 }, (_, i) => new Date(i % 20 ? Date.UTC(2024, 0, i) : NaN)),
  size: Float32Array.from({ length: 200 }, (_, i) => i % 7),
  y: Array.from({ length: 200 }, (_, i) => i + (i % 7)),
})`;
const foreign = runInNewContext(TABLE);
const native = structuredClone(foreign);
const options = { target: "y", rounds: 5, threads: 1 };

test("another realm's dates and arrays give the same model, dataset and predictions", async () => {
  assert.ok(native.day[1] instanceof Date && !(foreign.day[1] instanceof Date));
  const model = await trainBoostedTrees(foreign, options);
  assert.deepEqual(model.save(), (await trainBoostedTrees(native, options)).save());
  assert.deepEqual(model.predictBatch(foreign), model.predictBatch(native));
  assert.equal(model.predict([foreign.day[150], 3]), model.predict([native.day[150], 3]));
  const saved = async (table) => (await prepareDataset(() => [table], { target: "y", threads: 1 })).save();
  assert.deepEqual(await saved(foreign), await saved(native));
  const buffer = runInNewContext("new Uint8Array(bytes).buffer", { bytes: model.save() });
  assert.deepEqual((await loadModel(buffer)).save(), model.save());
});

test("another library's file, response, stream or URL is read", async () => {
  const csv = "x,y\n1,2\n3,4";
  const arrayBuffer = async () => new TextEncoder().encode(csv).buffer;
  const stream = new Response(csv).body;
  for (const source of [
    { [Symbol.toStringTag]: "File", size: csv.length, arrayBuffer },
    { ok: true, body: { pipe() {} }, arrayBuffer },
    { getReader: () => stream.getReader() },
    { [Symbol.toStringTag]: "URL", protocol: "data:", href: `data:,${encodeURIComponent(csv)}` },
  ]) {
    assert.deepEqual([...(await readCsv(source)).column("y")], [2, 4]);
  }
  await assert.rejects(readCsv({ ok: false, status: 404, arrayBuffer }), /404/);
  for (const open of [readCsv, loadModel]) {
    await assert.rejects(open({ [Symbol.toStringTag]: "File" }), {
      name: "CoppiceError",
      message: /its bytes/,
    });
  }
});

test("without Intl.Segmenter, only a script that needs it is refused, by name", async (t) => {
  const { Segmenter } = Intl;
  Intl.Segmenter = undefined;
  t.after(() => Object.assign(Intl, { Segmenter }));
  assert.deepEqual([...(await tokenize("green apples"))], ["green", "apples"]);
  await assert.rejects(async () => tokenize("我们喜欢苹果"), {
    code: "UNSUPPORTED_RUNTIME",
    message: /Intl\.Segmenter.*Firefox.*125/,
  });
});
