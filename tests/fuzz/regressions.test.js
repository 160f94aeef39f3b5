// What the fuzzer has found, each in its smallest form.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loadDataset, loadModel, prepareDataset, trainForest, trainTopics } from "coppice";
import { putTogether, takeApart } from "./container.js";

const TABLE = { x: [1, 2, 3, 4], y: [1, 2, 3, 5] };
const dataset = await prepareDataset(TABLE, { target: "y" });

/** The saved file, with text replaced in its JSON head. */
function withHead(saveable, before, after) {
  const file = takeApart(saveable.save());
  const [head] = file.sections;
  assert.ok(head.body.includes(before));
  head.body = Buffer.from(String(head.body).replace(before, after));
  return putTogether(file);
}

test("a head that nests too deep to be saved again is refused", async () => {
  const deepen = (saveable) =>
    withHead(saveable, "{", `{"extra":${"[".repeat(20_000)}${"]".repeat(20_000)},`);
  const models = [
    await trainForest(dataset, { trees: 1 }),
    await trainTopics([["a", "b"]], { iterations: 1 }),
  ];
  for (const model of models) await assert.rejects(loadModel(deepen(model)), { code: "LIMIT_EXCEEDED" });
  await assert.rejects(loadDataset(deepen(dataset)), { code: "INVALID_DATA" });
});

test("a feature that counts more values than there are rows is refused", async () => {
  const file = takeApart(dataset.save());
  const { body } = file.sections[1];
  // After the count come the feature's place, in 6 bytes, and a mark for each of three absent lists.
  const countAt = body.length - 13;
  assert.equal(body.readUInt32LE(countAt), TABLE.x.length - 1);
  body.writeUInt32LE(2 ** 31, countAt);
  await assert.rejects(loadDataset(putTogether(file)), { code: "INVALID_DATA", message: /more values/ });
});

test("a vocabulary on a column that is not text is refused", async () => {
  const file = withHead(dataset, '"name":"x"', '"name":"x","vocabulary":[{"toString":1}]');
  await assert.rejects(loadDataset(file), { code: "INVALID_DATA" });
});
