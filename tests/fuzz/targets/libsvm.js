import assert from "node:assert/strict";
import { trainBoostedTrees } from "coppice";
import { readLibsvm } from "coppice/interop";
import { assertSoundCsr } from "../csr.js";
import { mutateBytes, mutateText } from "../mutate.js";
import { unlessRefused } from "../verdict.js";

const SEEDS = [
  "1 1:0.5 3:2\n0 2:1e-3 4:7\n1 1:1 2:1 9:-4\n0\n",
  "\ufeff# counts\r\n+1 0:1 5:2 # first\r\n-1 1:3\r\n\r\n-1 0:2 1:1\r\n",
  "2 qid:1 1:0.1 2:0.9\n0 qid:1 1:0.7\n1 qid:7 2:0.3 3:1\n3 qid:7 1:0.2\n",
];
const WORDS = ["qid", "qid:2", "1:1", "0:0", "#", "1,2", "+", "nan", "inf"];

export function generate(dice) {
  const text = dice.repeat(dice.pick(SEEDS), (some) => mutateText(some, dice, WORDS));
  return dice.chance(0.05) ? mutateBytes(Buffer.from(text), dice) : Buffer.from(text);
}

export const open = (bytes, dice) => readLibsvm(bytes, dice.chance(0.2) ? { columns: 10 } : {});

export async function use({ table, target, group }, dice) {
  assertSoundCsr(table);
  assert.equal(target.length, table.shape[0]);
  assert.equal(group?.length ?? target.length, target.length);
  if (!dice.chance(0.1)) return;
  await unlessRefused(() => trainBoostedTrees(table, { target, group, rounds: 1, threads: 1 }));
}
