// Arrow's less usual layouts, against the same values in a plain column.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import { trainBoostedTrees } from "coppice";

const steps = Array.from({ length: 240 }, (_, row) => Math.floor(row / 6));
const columnOf = (cellAt) => steps.map((step) => (step % 9 === 4 ? null : cellAt(step)));
const dates = columnOf((step) => new Date(Date.UTC(1969, 6, 1 + 37 * step, step)));
const train = async (table) =>
  (await trainBoostedTrees(table, { target: steps, rounds: 3, minLeafRows: 1, threads: 1 })).save();

const encode = (x, type) =>
  flechette.tableToIPC(flechette.tableFromArrays({ x }, { types: { x: type }, maxBatchRows: 100 }), {
    format: "stream",
  });

test("timestamps held as pairs of 32-bit words, as in apache-arrow 14, are dates", async () => {
  const expected = await train({ x: dates });
  for (const unit of [0, 1, 2, 3]) {
    const x = arrow.tableFromIPC(encode(dates, flechette.timestamp(unit))).getChild("x");
    for (const chunk of x.data) {
      chunk.values = new Int32Array(chunk.values.buffer, chunk.values.byteOffset, 2 * chunk.length);
    }
    assert.deepEqual(await train({ x }), expected);
  }
});

test("timestamps behind a run-end encoding or a dictionary are dates", async () => {
  const expected = await train({ x: dates });
  const stamp = flechette.timestamp(3);
  for (const type of [flechette.runEndEncoded(flechette.int32(), stamp), flechette.dictionary(stamp)]) {
    for (const options of [{}, { useBigIntTimestamp: true }]) {
      assert.deepEqual(await train(flechette.tableFromIPC(encode(dates, type), options)), expected);
    }
  }
  assert.deepEqual(await train(arrow.tableFromIPC(encode(dates, flechette.dictionary(stamp)))), expected);
});

test("durations of years in nanoseconds are numbers", async () => {
  const x = columnOf((step) => BigInt(step) * 10n ** 16n);
  const bytes = encode(x, flechette.duration(3));
  for (const library of [flechette, arrow]) {
    assert.deepEqual(await train(library.tableFromIPC(bytes)), await train({ x }));
  }
});

test("a value that its library cannot give is refused with its column", async () => {
  const bytes = encode(
    columnOf(() => [2n ** 60n]),
    flechette.list(flechette.int64()),
  );
  await assert.rejects(train(flechette.tableFromIPC(bytes)), { code: "INVALID_DATA", column: "x" });
});
