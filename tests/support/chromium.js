import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { findProgram, needs } from "./needs.js";
import { importMap, serve } from "./server.js";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export const chromiumPath =
  process.env.COPPICE_CHROMIUM ??
  findProgram(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]) ??
  [MAC_CHROME].find(existsSync);

export const needsChromium = needs(chromiumPath, "No Chromium: put it on PATH, or set COPPICE_CHROMIUM.");

/** @param {string[]} args */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic", ...args] });

const BLANK_PAGE = `<!doctype html><link rel="icon" href="data:,">${importMap("/")}`;

/**
 * Opens a blank page in which `await import("coppice")` gives the built package, and any file of the project
 * can be fetched or imported by its path. `options` are those of `serve`. Resolves with `{ page, server, close }`.
 * @param {import("playwright-core").Browser} browser
 * @param {import("./server.js").ServeOptions} options
 */
export async function openPackagePage(browser, { intercept, ...options } = {}) {
  const server = await serve({
    ...options,
    intercept: (path, request) =>
      path === "/" ? { type: "text/html", body: BLANK_PAGE } : intercept?.(path, request),
  });
  const page = await browser.newPage();
  await page.goto(server.url);
  return { page, server, close: () => page.close().finally(server.close) };
}
