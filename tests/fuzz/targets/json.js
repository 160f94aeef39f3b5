import assert from "node:assert/strict";
import { readTable } from "coppice/files";
import { contentOf, inChunks } from "../../support/frames.js";
import { fixture } from "../../support/workbooks.js";
import { mutateJson, mutateText, toJsonBytes } from "../mutate.js";

const LINES = ["nested.jsonl", "orders.jsonl"].map((name) => String(fixture(name)).split("\n", 4));
const ROWS = LINES.map((lines) => lines.map((line) => JSON.parse(line)));
const DOCUMENTS = [
  ...ROWS,
  { count: 4, data: ROWS[0] },
  {
    columns: ["a", "b"],
    data: [
      [1, "x"],
      [2, null],
    ],
  },
  { a: { 0: 1, 1: 2 }, b: { 0: "x", 1: true } },
  [["Sales"], ["a", "b"], [1, "x"], [2, "y"]],
];
const WORDS = ["NaN", "-Infinity", "9007199254740993", "2024", "\\", "\\u0000", "]", "}", "data", "user.age"];

export function generate(dice) {
  if (dice.chance(0.5))
    return toJsonBytes(dice.repeat(dice.pick(DOCUMENTS), (value) => mutateJson(value, dice, WORDS)));
  const text = dice.chance(0.5) ? dice.pick(LINES).join("\n") : JSON.stringify(dice.pick(DOCUMENTS), null, 1);
  return Buffer.from(dice.repeat(text, (some) => mutateText(some, dice, WORDS)));
}

/** The same bytes in small pieces must give the same table. */
export async function open(bytes, dice) {
  const frame = await readTable(bytes);
  const pieces = inChunks(bytes, 1 + dice.below(Math.max(40, bytes.length / 8)));
  assert.deepEqual(contentOf(await readTable(pieces).catch(assert.ifError)), contentOf(frame));
  return frame;
}

export { useFrame as use } from "../use-frame.js";
