import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { build } from "vite";
import { launchChromium } from "../../support/chromium.js";
import { projectRoot, serve } from "../../support/server.js";

const PATIENCE_MS = 120_000;
const DESKTOP = { width: 1360, height: 900 };
const PHONE = { width: 390, height: 800 };
let browser;

export const siteFile = (path) => readFileSync(join(projectRoot, "www/dist", path));

export async function openSite() {
  await build({ root: join(projectRoot, "www"), logLevel: "error" });
  browser = await launchChromium();
}

export const closeSite = () => browser?.close();

/** Checks accessibility and width on a light desktop and a dark phone. */
async function inspect(page, name) {
  const folder = process.env.COPPICE_SCREENSHOTS;
  const looks = [
    ["phone", "dark"],
    ["desktop", "light"],
  ];
  if (folder) looks.unshift(["desktop", "dark"], ["phone", "light"]);
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const [index, [size, colorScheme]] of looks.entries()) {
    await page.setViewportSize(size === "phone" ? PHONE : DESKTOP);
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".chart")].every(
        (chart) => Math.abs(chart.firstChild?.getAttribute("width") - chart.clientWidth) < 2,
      ),
    );
    if (folder)
      await page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`), fullPage: true });
    if (index < looks.length - 2) continue;
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${name} (${size}) ${id}: ${nodes[0].html}`),
      [],
    );
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `${name} is wider than a ${size}`,
    );
  }
}

function userOf(page, server) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const card = (name) => page.getByRole("region", { name, exact: true });
  /** Waits for `shown`, and fails at once if the page reports a problem instead. */
  async function see(shown) {
    await shown.or(page.getByRole("alert")).first().waitFor();
    assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
    await page.locator(".toast, .pending").first().waitFor({ state: "detached" });
  }
  return {
    page,
    server,
    button,
    card,
    see,
    go: (hash = "") => page.goto(`${server.url}dist/${hash}`),
    inspect: (name) => inspect(page, name),
    async view(name, title) {
      await button(name).click();
      await see(card(title));
    },
    async train(title) {
      await button("Data").click();
      await button("Train").click();
      await see(card(title));
    },
    choose: (label, name, content) =>
      page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) }),
    async drop(target, name, content) {
      const dataTransfer = await page.evaluateHandle(
        ([name, bytes]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        },
        [name, Array.from(Buffer.from(content))],
      );
      await target.dispatchEvent("drop", { dataTransfer });
    },
    async download(start) {
      const [download] = await Promise.all([page.waitForEvent("download"), start()]);
      return readFileSync(await download.path());
    },
    /** The label and amount of each bar in `scope`. */
    bars: (scope) =>
      scope
        .locator(".bars li")
        .evaluateAll((items) =>
          items.map((item) => [item.firstChild.textContent, item.lastChild.textContent]),
        ),
  };
}

/**
 * A test in a fresh profile, which also fails on a console error or a request to another origin.
 * The service worker runs only where the test is about it, since it fetches the whole site.
 */
export function journey(name, run, { isolated = true, intercept, serviceWorkers = "block" } = {}) {
  test(name, async () => {
    const server = await serve({ folder: join(projectRoot, "www"), isolated, intercept });
    const context = await browser.newContext({
      viewport: DESKTOP,
      serviceWorkers,
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => request.url().includes(server.url) || faults.push(request.url()));
    try {
      await run(userOf(await context.newPage(), server));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      server.close();
    }
  });
}

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Whether `text` shows `value` to three digits. */
export function assertShows(text, value) {
  assert.equal(Number(text.replace("−", "-").replaceAll(",", "")), Number(value.toPrecision(3)));
}
