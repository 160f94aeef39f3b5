import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { KINDS } from "../support/jobs/kinds.js";
import { MISHAPS, SHORT_KINDS } from "../support/jobs/mishaps.js";

for (const [kind, prepare] of Object.entries(KINDS)) {
  describe(`${kind} rejects with the cause, and the next job gives the usual bytes, after`, () => {
    const threadCounts = kind === "trainBoostedTrees" ? [2, 1] : [2];
    let run;
    let usual;
    for (const threads of threadCounts) {
      for (const [mishap, { happen, expected, needsLongJob }] of Object.entries(MISHAPS)) {
        if (needsLongJob && SHORT_KINDS.includes(kind)) continue;
        test(`${mishap}, on ${threads} thread(s)`, { timeout: 60_000 }, async () => {
          run ??= await prepare();
          usual ??= await run({ threads });
          assert.match(await happen(run, threads), expected);
          assert.deepEqual(await run({ threads }), usual);
        });
      }
    }
  });
}
