// The SHA-256 of freshly trained models, the same at every thread count.
// A change that is meant to alter models replaces the hashes that it alters; any other must leave them all.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

export const continued = (first, next) => async (run) => next({ ...run, continueFrom: await first(run) });

const hashOf = (model) => createHash("sha256").update(model.save()).digest("hex").slice(0, 16);

/** Each pin is a name, a function that trains with the given job options, and a hash. */
export function testPins(subject, pins) {
  for (const threads of [1, 2, 3, 8]) {
    test(`${subject} saves its pinned bytes on ${threads} thread(s)`, async () => {
      const found = {};
      for (const [name, train] of pins) found[name] = hashOf(await train({ threads }));
      assert.deepEqual(found, Object.fromEntries(pins.map(([name, , hash]) => [name, hash])));
    });
  }
}
