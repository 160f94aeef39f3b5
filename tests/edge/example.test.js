import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { loadModel } from "coppice/predict";
import { scratchFolder } from "../support/scratch.js";
import { projectRoot } from "../support/server.js";
import { startWorker } from "../support/workerd.js";

const example = join(projectRoot, "examples/edge");
const folder = scratchFolder();
const file = join(folder, "model.coppice");

// Run from the top of the project, where "coppice" needs no installing.
const [train, script] = ["train.js", "worker.js"].map((name) => readFileSync(join(example, name), "utf8"));
execFileSync(process.execPath, ["--input-type=module", "-", file], { input: train, cwd: projectRoot });
const worker = await startWorker(script, folder);
after(worker.close);

const row = JSON.parse(readFileSync(join(example, "README.md"), "utf8").match(/-d '([^']*)'/)[1]);
const post = (body) => fetch(worker.url, { method: "POST", body });

test("the example answers its README's row with a prediction and its reasons", async () => {
  const model = await loadModel(readFileSync(file));
  const { prediction, probability, reasons } = await (await post(JSON.stringify(row))).json();
  assert.deepEqual([prediction, probability], ["Chinstrap", model.probability(row, "Chinstrap")]);
  const all = model.explain(row).contributions;
  assert.deepEqual(reasons, all.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, 3));
});

test("the example refuses bad requests, and goes on answering", async () => {
  const { Island, ...lacking } = row;
  const bodies = ["", "{", "null", "7", "[]", JSON.stringify([row]), JSON.stringify({ ...row, Island: {} })];
  for (const body of bodies) assert.equal((await post(body)).status, 400, body);
  for (const [wrong, column] of [
    [lacking, "Island"],
    [{ ...row, "Body Mass (g)": "heavy" }, "Body Mass (g)"],
  ]) {
    const response = await post(JSON.stringify(wrong));
    assert.deepEqual([response.status, (await response.json()).column], [400, column]);
  }
  assert.equal((await fetch(worker.url)).status, 405);
  assert.equal((await post(" ".repeat(100_001))).status, 413);
  assert.equal((await post(JSON.stringify(row))).status, 200);
});
