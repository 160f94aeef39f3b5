import assert from "node:assert/strict";

/** Numbers, or lists of them at any depth, agree within `tolerance` times max(1, |expected|). */
export function assertClose(actual, expected, tolerance, what = "value") {
  const flat = (list) => (typeof list === "number" ? [list] : Array.from(list).flat(3));
  const [got, wanted] = [flat(actual), flat(expected)];
  assert.equal(got.length, wanted.length, `the number of ${what}s`);
  wanted.forEach((value, index) => {
    const near = Math.abs(got[index] - value) <= tolerance * Math.max(1, Math.abs(value));
    if (!near) assert.fail(`${what} ${index} is ${got[index]}, not ${value}`);
  });
}
