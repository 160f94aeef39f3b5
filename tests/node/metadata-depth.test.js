import assert from "node:assert/strict";
import { test } from "node:test";
import { loadModel, trainBoostedTrees } from "coppice";

function nested(depth) {
  let value = '\\"[[{{';
  for (let level = 0; level < depth; level++) value = level % 2 ? [value] : { value };
  return value;
}

test("metadata may nest 100 levels deep, and no deeper", async () => {
  const model = await trainBoostedTrees(
    { x: [1, 2, 3], y: [1, 2, 3] },
    { target: "y", rounds: 1, threads: 1 },
  );
  assert.deepEqual((await loadModel(model.save({ metadata: nested(100) }))).metadata, nested(100));
  for (const depth of [101, 100_000]) {
    assert.throws(() => model.save({ metadata: nested(depth) }), {
      code: "INVALID_OPTION",
      message: /100 levels/,
    });
  }
});
