import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { build } from "esbuild";
import { findProgram, needs } from "../support/needs.js";
import { importMap, serve } from "../support/server.js";
import { assertWorks, createProject, execute, pageWith, toolPath } from "./consumer.js";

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

const firefox = process.env.COPPICE_FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
const needsFirefox = needs(firefox, "No Firefox: put it on PATH, or set COPPICE_FIREFOX.");

/** Firefox needs no driver, since the page posts its outcome. */
const REPORTING_PAGE = pageWith(`
  ${importMap("/node_modules/coppice/")}
  <script type="module">
    import { exercise } from "./exercise.js";
    const outcome = await exercise().catch((error) => ({ error: String(error) }));
    fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
  </script>`);

for (const isolated of [true, false]) {
  test(`Firefox trains ${isolated ? "with" : "without"} the two headers`, {
    ...needsFirefox,
    timeout: 120_000,
  }, async (t) => {
    let report;
    const outcome = new Promise((resolve) => {
      report = resolve;
    });
    async function intercept(path, request) {
      if (path === "/outcome") report(await json(request));
      return path === "/" && { type: "text/html", body: REPORTING_PAGE };
    }
    const server = await serve({ folder, isolated, intercept });
    t.after(server.close);
    const profile = join(folder, `firefox-${isolated}`);
    mkdirSync(profile);
    const browser = spawn(firefox, ["--headless", "--no-remote", "--profile", profile, server.url], {
      stdio: "ignore",
    });
    const closed = once(browser, "exit");
    t.after(() => browser.kill() && closed);
    await assertWorks(await outcome, isolated ? 2 : 1);
  });
}
