import assert from "node:assert/strict";
import { trainTopics } from "coppice";
import { readLdaC, readUci } from "coppice/interop";
import { assertSoundCsr } from "../csr.js";
import { mutateBytes, mutateText } from "../mutate.js";
import { unlessRefused } from "../verdict.js";

const LDA_C = "3 0:2 1:1 4:3\n0\n2 2:1 3:5\r\n1 4:1\n";
const UCI = "4\n5\n6\n1 1 2\n1 2 1\n1 5 3\n3 3 1\n3 4 5\n4 5 1\n";
const VOCABULARY = ["ash", "elm", "oak", "yew", "__proto__"];

export function generate(dice) {
  const text = dice.repeat(dice.pick([LDA_C, UCI]), (some) => mutateText(some, dice));
  return dice.chance(0.05) ? mutateBytes(Buffer.from(text), dice) : Buffer.from(text);
}

export function open(bytes, dice) {
  const read = bytes.includes(":") ? readLdaC : readUci;
  return read(bytes, dice.pick([VOCABULARY, undefined]));
}

export async function use(counts, dice) {
  assertSoundCsr(counts);
  assert.ok(
    counts.values.every((count) => Number.isInteger(count) && count >= 0),
    "a count is not whole",
  );
  // A short file may rightly describe a corpus that takes minutes.
  const size = counts.values.reduce((sum, count) => sum + count, counts.shape[0] + counts.shape[1]);
  if (size > 2e5 || !dice.chance(0.1)) return;
  await unlessRefused(() => trainTopics(counts, { topics: 2, iterations: 1, threads: 1 }));
}
