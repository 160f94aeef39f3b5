// Runs a page in a browser that has no driver. The page posts its outcome, as JSON, to /outcome.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { findProgram, needs } from "./needs.js";
import { scratchFolder } from "./scratch.js";
import { serve } from "./server.js";

/** @typedef {{ command(url: string, profile: string): any[], env?: Record<string, string> }} Browser */

const firefox = process.env.COPPICE_FIREFOX ?? findProgram(["firefox-esr", "firefox"]);

export const FIREFOX = {
  options: needs(firefox, "No Firefox: put it on PATH, or set COPPICE_FIREFOX."),
  /** @type {Browser["command"]} */
  command: (url, profile) => [firefox, "--headless", "--no-remote", "--profile", profile, url],
};

/**
 * Serves `page` at the root, and resolves with its outcome, or with `{ error }` if the browser exits first.
 * @param {import("node:test").TestContext} t
 * @param {Browser} browser
 * @param {string} page
 * @param {import("./server.js").ServeOptions} options
 */
export async function outcomeOf(t, { command, env }, page, options) {
  /** @type {(outcome: any) => void} */
  let report;
  const outcome = new Promise((resolve) => {
    report = resolve;
  });
  const server = await serve({
    ...options,
    async intercept(path, request) {
      if (path === "/outcome") report(await json(request));
      return path === "/" && { type: "text/html; charset=utf-8", body: page };
    },
  });
  t.after(server.close);
  const [program, ...args] = command(server.url, scratchFolder());
  // In a process group of its own, so that its display and its children end with it.
  const browser = spawn(program, args, { stdio: "ignore", detached: true, env: { ...process.env, ...env } });
  const closed = once(browser, "exit");
  t.after(() => browser.exitCode === null && process.kill(-Number(browser.pid)) && closed);
  return Promise.race([outcome, closed.then(([code]) => ({ error: `${program} exited with ${code}` }))]);
}
