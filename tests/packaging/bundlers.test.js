import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { launchChromium, needsChromium } from "../support/chromium.js";
import { assertPredictsAt } from "../support/edge-route.js";
import { ISOLATION, importMap, serve } from "../support/server.js";
import {
  assertWorks,
  assertWorksDirectly,
  createProject,
  execute,
  here,
  pageWith,
  toolPath,
  visit,
} from "./consumer.js";

const STRICT_POLICY = {
  "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:",
};
const modulePage = (path) => pageWith(`<script type="module" src="${path}"></script>`);
const pageImportingFrom = (base) =>
  pageWith(`${importMap(base)}<script type="module" src="main.js"></script>`);

describe("a page that uses the packed package", needsChromium, () => {
  let browser;
  before(async () => {
    browser = await launchChromium();
  });
  after(() => browser.close());

  async function visitFolder(folder, options) {
    const server = await serve({ folder, ...options });
    return visit(browser, server.url).finally(server.close);
  }

  test("trains under Vite's dev server", async (t) => {
    const root = await createProject("vite-dev", { "index.html": modulePage("/main.js") });
    const settings = { host: "127.0.0.1", port: 0, headers: ISOLATION };
    const server = await vite.createServer({ root, configFile: false, logLevel: "warn", server: settings });
    t.after(() => server.close());
    await server.listen();
    await assertWorks((await visit(browser, server.resolvedUrls.local[0])).outcome);
  });

  test("trains after a Vite build, under a strict CSP", async () => {
    const root = await createProject("vite-build", { "index.html": modulePage("/main.js") });
    const customLogger = vite.createLogger("warn");
    await vite.build({ root, configFile: false, logLevel: "warn", customLogger });
    assert.equal(customLogger.hasWarned, false);
    await assertWorksDirectly(await visitFolder(join(root, "dist"), { headers: STRICT_POLICY }));
  });

  test("trains after a webpack build, which gives no warning", async () => {
    const context = await createProject("webpack", {
      "index.html": pageWith('<script src="dist/main.js"></script>'),
    });
    const { default: webpack } = await import("webpack");
    const output = { path: join(context, "dist") };
    const stats = await promisify(webpack)({
      context,
      mode: "production",
      entry: "./main.js",
      output,
      performance: false,
    });
    const { errors, warnings } = stats.toJson();
    assert.deepEqual([...errors, ...warnings], []);
    await assertWorksDirectly(await visitFolder(context, { headers: STRICT_POLICY }));
  });

  for (const format of ["esm", "iife"]) {
    test(`trains after an esbuild build to ${format}, which leaves the files behind`, async () => {
      const folder = await createProject(`esbuild-${format}`, { "index.html": modulePage("out/main.js") });
      const options = { absWorkingDir: folder, entryPoints: ["main.js"], bundle: true, outdir: "out" };
      await esbuild.build({ ...options, format, splitting: format === "esm" });
      await assertWorks((await visitFolder(folder)).outcome);
    });
  }

  test("trains after an esbuild build under a strict CSP, with the files copied", async () => {
    const folder = await createProject("esbuild-csp", {
      "index.html": modulePage("out/configured.js"),
      "configured.js":
        'import { configure } from "coppice"; configure({ assetBase: "/static" }); import("./main.js");',
    });
    cpSync(join(folder, "node_modules/coppice/dist/assets"), join(folder, "static"), { recursive: true });
    await esbuild.build({
      absWorkingDir: folder,
      entryPoints: ["configured.js"],
      bundle: true,
      format: "esm",
      outdir: "out",
    });
    await assertWorksDirectly(await visitFolder(folder, { headers: STRICT_POLICY }));
  });

  test("trains from a script tag", async () => {
    const folder = await createProject("script", {
      "index.html": pageImportingFrom("/node_modules/coppice/"),
    });
    await assertWorksDirectly(await visitFolder(folder));
  });

  test("trains from another origin, with and without the two headers", async (t) => {
    const folder = await createProject("cdn");
    const headers = { "Access-Control-Allow-Origin": "*" };
    const cdn = await serve({ folder: join(folder, "node_modules/coppice"), isolated: false, headers });
    t.after(cdn.close);
    const intercept = (path) => path === "/" && { type: "text/html", body: pageImportingFrom(cdn.url) };
    await assertWorks((await visitFolder(folder, { intercept })).outcome, 2);
    await assertWorks((await visitFolder(folder, { intercept, isolated: false })).outcome, 1);
  });

  for (const bundler of ["turbopack", "webpack"]) {
    test(`trains in Next.js with ${bundler}, in the page and on the server, and predicts at the edge`, async (t) => {
      const folder = await createProject(`next-${bundler}`);
      cpSync(join(here, "projects/next"), folder, { recursive: true });
      const env = { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
      const { stdout, stderr } = await execute(toolPath("next"), ["build", `--${bundler}`], folder, env);
      assert.doesNotMatch(stdout + stderr, /warning|node:|not found/i);

      const args = ["start", "--hostname", "127.0.0.1", "--port", "0"];
      const server = spawn(toolPath("next"), args, { cwd: folder, env: { ...process.env, ...env } });
      t.after(() => server.kill());
      const url = await new Promise((resolve, reject) => {
        server.on("exit", (code) => reject(new Error(`next start exited with ${code}`)));
        server.stdout.on("data", (text) => {
          const address = String(text).match(/http:\/\/127\.0\.0\.1:\d+/);
          if (address) resolve(address[0]);
        });
      });
      await assertWorks((await visit(browser, url)).outcome);
      await assertWorks(await (await fetch(`${url}/api/train`)).json());
      await assertPredictsAt(`${url}/api/predict`);
    });
  }
});
