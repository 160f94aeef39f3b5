import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { exportLightGbm, importModel } from "coppice/interop";
import { loadModel } from "coppice/predict";
import { expect, test, vi } from "vitest";
import { exercise } from "./exercise.js";

const csv = ["x,y", ...Array.from({ length: 100 }, (_, x) => `${x},${2 * x}`)].join("\n");

/** The same bytes in every form that a test may hold them. */
function sourcesOf(content, name) {
  const bytes = Buffer.from(content);
  writeFileSync(name, bytes);
  const urls = [pathToFileURL(name), new URL(pathToFileURL(name).href)];
  return [bytes, new Uint8Array(bytes).buffer, new File([bytes], name), new Response(bytes), ...urls];
}

test("every entry works", { timeout: 60_000 }, async () => {
  expect(document.body).toBeDefined();
  expect(await exercise()).toMatchObject({ threads: 2, oneErrorClass: true });
});

test("tables and models are read from every kind of source", { timeout: 60_000 }, async () => {
  for (const source of [...sourcesOf(csv, "table.csv"), new Response(csv).body]) {
    expect((await readCsv(source)).at(99)).toEqual({ x: 99, y: 198 });
  }
  const model = await trainBoostedTrees(await readCsv(csv), { target: "y", rounds: 5 });
  for (const [open, content] of [
    [loadModel, model.save()],
    [importModel, await exportLightGbm(model)],
  ]) {
    for (const source of sourcesOf(content, "model.bin")) {
      expect((await open(source)).predict({ x: 70 })).toBeCloseTo(model.predict({ x: 70 }), 6);
    }
  }
});

test("a file that is not a table is refused by name", async () => {
  await expect(readCsv(document.body)).rejects.toMatchObject({ code: "INVALID_DATA" });
});

test("a job on dates ends under fake timers", { timeout: 60_000 }, async () => {
  const dayOf = (day) => new Date(Date.UTC(2024, 0, day));
  const rows = Array.from({ length: 20_000 }, (_, i) => ({ day: dayOf(i % 100), y: i % 100 < 50 ? 0 : 10 }));
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "setImmediate", "Date"] });
  const model = await trainBoostedTrees(rows, { target: "y", rounds: 30, learningRate: 0.5 });
  expect(model.predict({ day: dayOf(80) })).toBeCloseTo(10, 1);
  vi.useRealTimers();
});
