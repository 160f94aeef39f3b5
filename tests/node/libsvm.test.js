import assert from "node:assert/strict";
import { test } from "node:test";
import { readLibsvm } from "coppice/interop";

const CLEAN = "1 qid:7 1:0.5 3:-2\n0 qid:7\n-1 qid:9 2:1000\n";
const EXPECTED = {
  table: {
    format: "csr",
    indptr: Uint32Array.of(0, 2, 2, 3),
    indices: Uint32Array.of(0, 2, 1),
    values: Float64Array.of(0.5, -2, 1000),
    shape: [3, 3],
  },
  target: Float64Array.of(1, 0, -1),
  group: Float64Array.of(7, 7, 9),
};

test("reads labels, queries and entries, however the file is laid out", () => {
  const files = [
    CLEAN,
    Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`),
    `\ufeff${CLEAN.replaceAll("\n", "\r").trimEnd()}`,
    "# made today: 3 rows\n\n+1\tqid:7  3:-2 1:.5 # doc:12\n0 qid:7 \n  -1.0 qid:9 2:1e3#\n\n",
    "1 qid:7 0:0.5 2:-2\n0 qid:7\n-1 qid:9 1:1000\n",
  ];
  for (const file of files) assert.deepEqual(readLibsvm(file), EXPECTED);
});

test("the width and the first index can be stated", () => {
  const { table, group } = readLibsvm("1 1:nan 2:-inf", { columns: 5, firstIndex: 0 });
  assert.deepEqual(
    [table.shape, [...table.indices], [...table.values]],
    [
      [1, 5],
      [1, 2],
      [Number.NaN, Number.NEGATIVE_INFINITY],
    ],
  );
  assert.equal(group, undefined);
});

test("a malformed line is named", () => {
  const cases = [
    ["1 1:1\n\n1:2 3:4", /Line 3: a row must start with one number/],
    ["1,2 1:1", /Line 1: .*"1,2"/],
    ["1 1:1\n0 2:1,5", /Line 2: "2:1,5" is not index:value/],
    ["1 1:", /"1:" is not/],
    ["1 7", /"7" is not/],
    ["1 -1:2", /"-1:2" is not/],
    ["1 2:1 1:1 2:3", /index 2 is repeated/],
    ["1 qid:1 1:1\n0 1:1", /Line 2: either every row has a qid/],
    ["1 1:1\n0 qid:1 1:1", /Line 2: either every row has a qid/],
    ["1 qid:abc 1:1", /"qid:abc"/],
    ["# nothing\n", /no rows/],
    [Buffer.from("1 1:1", "utf16le"), /UTF-16/],
    [null, /text or bytes/],
  ];
  for (const [file, message] of cases)
    assert.throws(() => readLibsvm(file), { code: "INVALID_DATA", message });
  assert.throws(() => readLibsvm("1 1:1\n1 9:1", { columns: 8 }), /Line 2: the index 9 is beyond/);
  assert.throws(() => readLibsvm("1 0:1", { firstIndex: 1 }), /firstIndex/);
  assert.throws(() => readLibsvm("1 99999999999:1"), { code: "LIMIT_EXCEEDED" });
});
