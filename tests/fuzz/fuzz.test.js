import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fuzz, TARGETS } from "./supervise.js";

const CASES = 1200;

describe("mutated files work or are refused", { concurrency: 2 }, () => {
  for (const name of TARGETS) {
    test(name, async () => {
      const { cases, opened, faults } = await fuzz(name, { cases: CASES });
      assert.deepEqual(faults.slice(0, 3), []);
      assert.equal(cases, CASES);
      // Mutations that are all refused, or all harmless, would test little.
      assert.ok(opened > 0.05 * CASES && opened < 0.95 * CASES, `${opened} of ${CASES} opened`);
    });
  }
});

test("the fuzzer reports slips, traps, crashes and calls that never settle, and goes on", async () => {
  const { cases, opened, faults } = await fuzz("../faulty-target", { cases: 8 });
  assert.deepEqual([cases, opened, faults.map(({ index }) => index)], [8, 2, [2, 3, 4, 5, 6]]);
});
