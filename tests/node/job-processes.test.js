import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { projectRoot } from "../support/server.js";

const PREAMBLE = `
  import { counts, living, sleep } from "./tests/support/jobs/saboteur.js";
  import { configure, trainBoostedTrees } from "coppice";
  import { makeTable } from "./tests/support/jobs/kinds.js";
  const train = (options, rows = 20000) =>
    trainBoostedTrees(makeTable(rows), { target: "y", rounds: 3, threads: 2, ...options });
`;

/** What a script prints in a new process, which must exit by itself. */
async function printed(script, flags = []) {
  const args = [...flags, "--input-type=module", "--eval", PREAMBLE + script];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
    cwd: projectRoot,
    timeout: 60_000,
  });
  assert.equal(stderr, "");
  return stdout.trim();
}

test("importing starts no worker and no timer", async () => {
  const script = `console.log(counts.started, process.getActiveResourcesInfo().includes("Timeout"));`;
  assert.equal(await printed(script), "0 false");
});

test("a script waits for its result, and exits while its workers are still warm", async () => {
  const script = `
    train().then(() => train()).then((model) => console.log(model.treeCount));
    process.on("exit", () => console.log(living.size));`;
  assert.equal(await printed(script), "3\n3");
});

test("a script exits after an aborted job", async () => {
  const script = `
    const job = train({ rounds: 50000, signal: AbortSignal.timeout(400) });
    console.log(await job.catch((error) => error.name));`;
  assert.equal(await printed(script), "TimeoutError");
});

test("idle workers end, and a later job starts new ones", async () => {
  const script = `
    await train();
    while (living.size > 0) await sleep(100);
    console.log((await train()).treeCount, counts.started);`;
  assert.equal(await printed(script), "3 6");
});

test("the pool starts under the baseline compiler alone", async () => {
  const flags = ["--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];
  assert.equal(await printed("console.log((await train({ threads: 3 })).report.threads);", flags), "3");
});

test("an unshared memory that cannot grow is OUT_OF_MEMORY, and the next job works", async () => {
  const script = `
    console.log(await train({ threads: 1 }, 400000).catch((error) => error.code));
    console.log((await train({ threads: 1 }, 100)).treeCount);`;
  assert.equal(await printed(script, ["--wasm-max-mem-pages=100"]), "OUT_OF_MEMORY\n3");
});

test("a missing binary is named, and is found once the folder is right", async () => {
  const script = `
    configure({ assetBase: "no-such-folder" });
    console.log(await train().catch((error) => error.code + " " + error.message));
    configure({ assetBase: "dist/assets" });
    console.log((await train()).treeCount);`;
  assert.match(await printed(script), /^UNSUPPORTED_RUNTIME .*no-such-folder\/[\w-]+\.wasm.*\n3$/);
});

test("a short, wide table of plain numbers trains in a heap of a few times its size", async () => {
  const script = `
    const column = (seed) => Array.from({ length: 900 }, (_, row) => Math.sin(seed * 900 + row));
    const table = Object.fromEntries(Array.from({ length: 3000 }, (_, seed) => [seed, column(seed)]));
    console.log((await trainBoostedTrees(table, { target: "0", rounds: 1, threads: 1 })).treeCount);`;
  assert.equal(await printed(script, ["--max-old-space-size=128"]), "1");
});
