import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { trainBoostedTrees, trainForest, trainGam, trainTopics } from "coppice";
import { installDependencies } from "../../pkg-scripts/setup.js";
import { launchChromium, needsChromium, openPackagePage } from "../support/chromium.js";
import { dear, ORDER_OPTIONS, orders, tiers } from "../support/orders.js";
import { penguinRows } from "../support/penguins.js";
import { scratchFolder } from "../support/scratch.js";
import { projectRoot } from "../support/server.js";
import { startWorker } from "../support/workerd.js";
import { answers } from "./answers.js";

const rows = orders(600);
const models = [
  await trainBoostedTrees(rows, { ...ORDER_OPTIONS, target: tiers(rows), rounds: 10 }),
  await trainBoostedTrees(rows, { ...ORDER_OPTIONS, target: "cost", loss: "poisson", rounds: 10 }),
  await trainForest(rows, { ...ORDER_OPTIONS, target: "cost", trees: 3, minLeafRows: 1 }),
  await trainGam(rows, { ...ORDER_OPTIONS, target: dear(rows), rounds: 20 }),
];
const notes = rows.map(({ note }) => note);
const topics = await trainTopics(notes, {
  topics: 3,
  iterations: 10,
  threads: 1,
  text: { maxDocumentShare: 1 },
});
const fixture = (name) => [...readFileSync(new URL(`../fixtures/interop/${name}`, import.meta.url))];
const request = JSON.stringify({
  trees: models.map((model) => [...model.save()]),
  orders: orders(50, 1),
  foreign: ["xgboost.json", "xgboost.ubj", "lightgbm.txt"].map(fixture),
  penguins: penguinRows.slice(0, 50),
  topics: [...topics.save()],
  documents: notes.slice(0, 5),
});
const inNode = JSON.parse(await answers(request));
const assertAsInNode = (reply) => assert.deepEqual(JSON.parse(reply), inNode);

test("Node's loaded models answer as the trained ones", () => {
  assert.deepEqual(inNode.trees[1].batch, [...models[1].predictBatch(orders(50, 1))]);
  assert.deepEqual([inNode.mixtures[0], inNode.refusal], [topics.infer(notes[0]), "INVALID_MODEL"]);
});

const WORKER = `
  import { loadModel, trainGam } from "coppice";
  import { loadModel as same } from "coppice/predict";
  import { answers } from "./tests/edge/answers.js";
  const refusals = async () => [
    loadModel === same,
    await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).catch((error) => error.name),
    await trainGam([[1], [2]], { target: [1, 2] }).catch((error) => error.code),
  ];
  export default {
    fetch: async (request) => request.body ? new Response(await answers(await request.text())) : Response.json(await refusals()),
  };`;

for (const condition of ["workerd", "edge-light"]) {
  test(`the ${condition} build gives the same numbers where compiling is forbidden`, async (t) => {
    const worker = await startWorker(WORKER, scratchFolder(), condition);
    t.after(worker.close);
    assert.deepEqual(await (await fetch(worker.url)).json(), [true, "CompileError", "UNSUPPORTED_RUNTIME"]);
    assertAsInNode(await (await fetch(worker.url, { method: "POST", body: request })).text());
  });
}

const tools = join(projectRoot, "tests/packaging");
for (const [name, ...args] of [["deno", "run", "--allow-read", "--no-lock"], ["bun"]]) {
  test(`${name} gives the same numbers`, () => {
    installDependencies(tools);
    const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
    const program = join(tools, "node_modules/.bin", name);
    assertAsInNode(
      execFileSync(program, [...args, "tests/edge/print.js"], { cwd: projectRoot, input: request, env }),
    );
  });
}

test("Chromium gives the same numbers", needsChromium, async (t) => {
  const browser = await launchChromium();
  const { page, server } = await openPackagePage(browser, { isolated: false });
  t.after(() => browser.close().finally(server.close));
  assertAsInNode(
    await page.evaluate(async (text) => (await import("/tests/edge/answers.js")).answers(text), request),
  );
});
