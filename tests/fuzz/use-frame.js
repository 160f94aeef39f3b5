// What the targets of table files do with a frame that opens.

import assert from "node:assert/strict";
import { trainBoostedTrees } from "coppice";
import { unlessRefused } from "./verdict.js";

const IS_CELL = {
  number: (cell) => typeof cell === "number",
  category: (cell) => cell === null || ["string", "boolean"].includes(typeof cell),
  text: (cell) => cell === null || typeof cell === "string",
  time: (cell) => cell === null || /^\d\d:\d\d/.test(cell),
  date: (cell) => cell === null || Number.isFinite(cell.getTime()),
};

export async function useFrame(frame, dice) {
  assert.equal(new Set(frame.types.map(({ name }) => name)).size, frame.types.length);
  for (const { name, type } of frame.types) {
    const cells = Array.from(frame.column(name));
    assert.deepEqual([cells.length, frame.text(name).length], [frame.length, frame.length]);
    assert.ok(cells.every(IS_CELL[type]), `"${name}" has a cell that is not a ${type}`);
  }
  if (!dice.chance(0.05)) return;
  const target = dice.pick(frame.types)?.name;
  const table = dice.chance(0.5)
    ? frame
    : Object.fromEntries(frame.types.map(({ name }) => [name, frame.text(name)]));
  const model = await unlessRefused(() => trainBoostedTrees(table, { target, rounds: 1, threads: 1 }));
  if (!model) return;
  // Rows without a target were never read, and may hold anything.
  const predictions = await unlessRefused(() => model.predictBatch(table));
  if (!predictions) return assert.ok(model.report.warnings.some(({ code }) => code === "MISSING_TARGET"));
  model.check(table);
  if (table === frame)
    assert.deepEqual(
      Array.from(frame, (row) => model.predict(row)),
      [...predictions],
    );
}
