import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importModel } from "coppice/interop";
import { CoppiceError, loadModel } from "coppice/predict";
import { penguinRows } from "../support/penguins.js";
import { xgboostStump } from "../support/stumps.js";

// The engine's instances, seen as they are made. Once `failNext` is set, one call traps.
const instances = [];
let failNext = false;
const { Instance } = WebAssembly;
WebAssembly.Instance = class {
  constructor(module) {
    const { exports } = new Instance(module);
    const score_row = (...numbers) => {
      const handle = failNext ? -1 : numbers[0];
      failNext = false;
      exports.score_row(handle, numbers[1]);
    };
    this.exports = { ...exports, score_row };
    instances.push(exports);
  }
};
const engineBytes = () => instances.at(-1).memory.buffer.byteLength;

const text = readFileSync(new URL("../fixtures/interop/lightgbm.txt", import.meta.url));
const model = await importModel(text);
const bytes = model.save();
const [row] = penguinRows;
const margins = model.margins(row);

test("metadata is saved, kept by a later save, and replaced when given", async () => {
  const metadata = JSON.parse('{"__proto__": 1, "names": ["é", null]}');
  const loaded = await loadModel(model.save({ metadata }));
  assert.equal(model.metadata, undefined);
  assert.deepEqual((await loadModel(loaded.save())).metadata, metadata);
  assert.equal((await loadModel(loaded.save({ metadata: 0 }))).metadata, 0);
  assert.throws(() => model.save({ metadata: 1n }), { code: "INVALID_OPTION" });
});

test("a model shares no memory with its source or with what it hands out", async () => {
  const source = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const loaded = await loadModel(source);
  source.fill(0);
  loaded.save().fill(0);
  loaded.classes.reverse();
  loaded.features[0].categories.reverse();
  assert.deepEqual(loaded.save(), bytes);
  assert.deepEqual([loaded.predict(row), loaded.margins(row)], [model.predict(row), margins]);
});

test("a damaged or foreign file is refused with its cause, and the next one loads", async () => {
  const cases = [
    [bytes.with(200, bytes[200] ^ 1), "INVALID_MODEL", /checksum/],
    [bytes.subarray(0, bytes.length - 1), "INVALID_MODEL", /cut short/],
    [bytes.subarray(0, 10), "INVALID_MODEL", /cut short/],
    [bytes.with(8, 3), "UNSUPPORTED_MODEL", /update coppice/],
    [text, "INVALID_MODEL", /importModel/],
    [Buffer.from("<html>Not found</html>"), "INVALID_MODEL", /HTML/],
    [new Response("", { status: 403 }), "INVALID_MODEL", /403/],
    [new URL("absent.coppice", import.meta.url), "INVALID_MODEL", /absent\.coppice/],
    ["model.coppice", "INVALID_MODEL", /new URL/],
  ];
  for (const [source, code, message] of cases) await assert.rejects(loadModel(source), { code, message });
  await assert.rejects(loadModel(bytes, { expect: "topics" }), /holds trees, where topics/);
  assert.deepEqual((await loadModel(new Blob([bytes]), { expect: "trees" })).margins(row), margins);
});

test("memory stays flat over many loads and predictions, and evicted models still answer", async () => {
  const stumps = [];
  for (let leaf = 0; leaf < 400; leaf++) stumps.push(await importModel(xgboostStump({ leaves: [leaf, 0] })));
  const load = async (times) => {
    for (let i = 0; i < times; i++) (await loadModel(bytes)).predict(row);
  };
  await load(1000);
  const settled = engineBytes();
  await load(10_000);
  for (let i = 0; i < 1_000_000; i++) model.predict(row);
  assert.ok(engineBytes() <= settled + 2 ** 17, `${settled} bytes became ${engineBytes()}`);
  assert.deepEqual(
    stumps.map((stump) => stump.predict([0])),
    [...stumps.keys()],
  );
  assert.equal(instances.length, 1);
});

test("after a trap, the same model works again", () => {
  failNext = true;
  assert.throws(
    () => model.margins(row),
    (error) => error instanceof CoppiceError && error.cause instanceof WebAssembly.RuntimeError,
  );
  assert.deepEqual(model.margins(row), margins);
  assert.equal(instances.length, 2);
});
