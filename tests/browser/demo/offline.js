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
      body: worker.replace(hashOf(page), hashOf(later)),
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
      await page.reload();
      assert.doesNotMatch(await page.title(), /Later/);
      deployed.set("/dist/", later.page);
      // The reload may have begun an update of its own, from before the page was deployed.
      await page.evaluate(checkForUpdate);
      assert.equal(await page.evaluate(checkForUpdate), "installed");

      server.close();
      await page.getByRole("link", { name: /penguin/ }).click();
      await see(card(SCORE));
      await view("Explain", "One tree");
      await page.reload();
      await see(card(SCORE));
      assert.match(await page.title(), /^Later/);
      assert.ok(await page.evaluate(() => crossOriginIsolated));
    },
    { serviceWorkers: "allow", intercept: (path) => deployed.get(path) },
  );
}
