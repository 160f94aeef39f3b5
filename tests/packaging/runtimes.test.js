import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { needs } from "../support/needs.js";
import { assertWorks, createProject, execute, here, toolPath } from "./consumer.js";

const folder = await createProject("runtimes");
const printed = async (program, args, env) => JSON.parse((await execute(program, args, folder, env)).stdout);

test(`Node ${process.versions.node} trains, and exits`, async () => {
  await assertWorks(await printed(process.execPath, ["print.js"]));
});

const newestNode = process.env.COPPICE_NEWEST_NODE;
test("the newest Node trains", needs(newestNode, "Set COPPICE_NEWEST_NODE to its program."), async () => {
  await assertWorks(await printed(newestNode, ["print.js"]));
});

test("Deno trains", async () => {
  await assertWorks(
    await printed(toolPath("deno"), ["run", "--allow-read", "print.js"], { DENO_NO_UPDATE_CHECK: "1" }),
  );
});

test("Bun trains", async () => {
  await assertWorks(await printed(toolPath("bun"), ["print.js"], { DO_NOT_TRACK: "1" }));
});

for (const [format, outfile] of [
  ["esm", "server/bundle.mjs"],
  ["cjs", "server/bundle.cjs"],
]) {
  test(`a server bundled into one ${format} file trains`, async () => {
    await build({
      absWorkingDir: folder,
      entryPoints: ["print.js"],
      bundle: true,
      platform: "node",
      format,
      outfile,
    });
    await assertWorks(await printed(process.execPath, [outfile]));
  });
}

test("CommonJS can require the package", async () => {
  const script =
    'require("./exercise.js").exercise().then((outcome) => console.log(JSON.stringify(outcome)))';
  await assertWorks(await printed(process.execPath, ["--input-type=commonjs", "--eval", script]));
});

test("Vitest with jsdom trains, and reads that environment's files and dates", async () => {
  cpSync(join(here, "projects/vitest"), folder, { recursive: true });
  const args = ["run", "--environment", "jsdom", "--reporter", "json"];
  const { numPassedTests, numTotalTests } = await printed(toolPath("vitest"), args);
  assert.deepEqual([numPassedTests, numTotalTests], [4, 4]);
});
