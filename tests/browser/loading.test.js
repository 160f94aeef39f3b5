import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { launchChromium, needsChromium, openPackagePage } from "../support/chromium.js";
import { projectRoot } from "../support/server.js";

const NOT_FOUND = { status: 404, type: "text/html", body: "<h1>Not found</h1>" };
const APP_SHELL = { type: "text/html", body: "<!doctype html><title>App</title>" };

/** Runs in the page. */
async function tryTraining(assetBase) {
  const { configure, trainBoostedTrees } = await import("coppice");
  configure({ assetBase });
  const x = Array.from({ length: 50 }, (_, i) => i);
  return trainBoostedTrees({ x, y: x }, { target: "y", rounds: 3, threads: 2 }).then(
    ({ report }) => `trained on ${report.threads}`,
    (error) => `${error.code}: ${error.message}`,
  );
}

describe("loading in Chromium", needsChromium, () => {
  let browser;
  before(async () => {
    browser = await launchChromium();
  });
  after(() => browser.close());

  async function open(t, options) {
    const { page, server, close } = await openPackagePage(browser, options);
    t.after(close);
    const usedCopies = () => server.requests.some((path) => path.includes("/inline-"));
    return { page, server, usedCopies, train: (assetBase) => page.evaluate(tryTraining, assetBase) };
  }

  test("importing loads scripts alone, and predict starts no worker", async (t) => {
    const { page, server } = await open(t);
    await page.evaluate(() => Promise.all([import("coppice"), import("coppice/predict")]).then(() => {}));
    assert.deepEqual(
      server.requests.filter((path) => /assets|inline/.test(path)),
      [],
    );
    assert.deepEqual(page.workers(), []);
  });

  test("a binary served as application/octet-stream works", async (t) => {
    const intercept = async (path) =>
      path.endsWith(".wasm") && { body: await readFile(join(projectRoot, path)) };
    const { train, usedCopies } = await open(t, { intercept });
    assert.equal(await train(), "trained on 2");
    assert.equal(usedCopies(), false);
  });

  for (const [name, answer] of Object.entries({ "a 404": NOT_FOUND, "the app's own page": APP_SHELL })) {
    test(`files answered with ${name} are replaced by the copies in scripts`, async (t) => {
      const { train, usedCopies } = await open(t, {
        intercept: (path) => path.includes("/assets/") && answer,
      });
      assert.equal(await train(), "trained on 2");
      assert.equal(usedCopies(), true);
    });

    test(`with no copy either, a binary answered with ${name} is named by its URL`, async (t) => {
      const { train, server } = await open(t, {
        intercept: (path) => /\.wasm$|inline-/.test(path) && answer,
      });
      assert.ok((await train()).startsWith(`UNSUPPORTED_RUNTIME: Could not load ${server.url}dist/assets/`));
    });
  }

  test("a wrong assetBase is named, and a right one then works", async (t) => {
    const { train, server } = await open(t);
    assert.ok((await train("/wrong")).includes(`${server.url}wrong/train-threads.wasm`));
    assert.equal(await train("/dist/assets"), "trained on 2");
  });

  test("a policy that forbids workers gets an error that says what to do", async (t) => {
    const { train } = await open(t, { headers: { "Content-Security-Policy": "worker-src 'none'" } });
    assert.match(await train(), /^UNSUPPORTED_RUNTIME: Could not start a worker.*assetBase/);
  });

  test("a policy that forbids wasm gets an error that names the missing source", async (t) => {
    const headers = { "Content-Security-Policy": "script-src 'self' 'unsafe-inline'" };
    const { train } = await open(t, { headers });
    assert.match(await train(), /^UNSUPPORTED_RUNTIME: .*'wasm-unsafe-eval'/);
  });
});
