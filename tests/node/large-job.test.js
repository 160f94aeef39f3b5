import assert from "node:assert/strict";
import { test } from "node:test";
import { trainBoostedTrees } from "coppice";

/** Training keeps a few numbers for each row and class, so many classes make a large job of a small table. */
function manyClasses(rows) {
  const x = Float64Array.from({ length: rows }, (_, row) => row % 250);
  return trainBoostedTrees(
    { x },
    { target: x.slice(), task: "classification", rounds: 1, learningRate: 1, leaves: 3 },
  );
}

test("a job that cannot fit is refused with its size, and one of over 2 GiB is correct", async () => {
  await assert.rejects(manyClasses(2_500_000), { code: "OUT_OF_MEMORY", message: /\d+ MB/ });
  const model = await manyClasses(600_000);
  assert.ok(model.report.peakBytes > 2 ** 31, `${model.report.peakBytes} bytes`);
  const x = Array.from({ length: 250 }, (_, value) => value);
  assert.deepEqual(model.predictBatch({ x }), x);
});
