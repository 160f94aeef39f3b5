import assert from "node:assert/strict";

export function assertSoundCsr({ indptr, indices, values, shape: [rows, columns], names }) {
  assert.equal(indptr.length, rows + 1);
  assert.deepEqual([indptr[0], indptr[rows], values.length], [0, indices.length, indices.length]);
  assert.ok(
    indptr.every((start, row) => row === 0 || start >= indptr[row - 1]),
    "indptr falls",
  );
  assert.ok(
    indices.every((index) => index >= 0 && index < columns),
    "an index is out of range",
  );
  assert.equal(names?.length ?? columns, columns);
}
