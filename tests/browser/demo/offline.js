import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { SCORE } from "./results.js";
import { journey, siteFile } from "./site.js";

const hashOf = (text) => createHash("sha256").update(text).digest("base64");

/** The page and the service worker of a later version, which has another title. */
function laterVersion() {
  const [page, worker] = ["index.html", "service-worker.js"].map((path) => siteFile(path).toString());
  const later = page.replace("<title>", "<title>Later ");
  return {
    page: { type: "text/html", body: later },
    worker: {
      type: "text/javascript",
      body: worker.replace(hashOf(page), hashOf(later)).replace('"version":"', "$&2"),
    },
  };
}

/** Runs in the page. Resolves with the state in which the newest service worker comes to rest. */
async function checkForUpdate() {
  const registration = await (await navigator.serviceWorker.ready).update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
  return worker?.state;
}

export function offlineJourneys() {
  const deployed = new Map();
  journey(
    "a version is served whole until the next is complete, and works offline",
    async ({ page, go, server, see, card, view }) => {
      const later = laterVersion();
      await go();
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      assert.ok(!server.requests.includes("/dist/samples/flights.csv"));

      deployed.set("/dist/service-worker.js", later.worker);
      assert.equal(await page.evaluate(checkForUpdate), "redundant");
      deployed.set("/dist/", later.page);
      await page.reload();
      assert.doesNotMatch(await page.title(), /Later/);

      assert.equal(await page.evaluate(checkForUpdate), "installed");
      const other = await page.context().newPage();
      await other.goto(`${server.url}dist/`);
      await other.getByText("No file at hand?").waitFor();
      assert.equal(await other.evaluate(checkForUpdate), "installed");
      assert.doesNotMatch(await other.title(), /Later/);
      await other.close();
      await page.reload();
      await page.waitForFunction(() => document.title.startsWith("Later"));
      assert.equal(await page.evaluate(async () => (await caches.keys()).length), 1);

      server.close();
      await page.goto("about:blank");
      await go("#sample=penguins");
      await see(card(SCORE));
      await view("Explain", "One tree");
      assert.ok(await page.evaluate(() => crossOriginIsolated));
    },
    { serviceWorkers: "allow", intercept: (path) => deployed.get(path) },
  );
}
