// Firefox and WebKit need no driver, since the page posts its outcome.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { findProgram, needs } from "../support/needs.js";
import { importMap, serve } from "../support/server.js";
import { assertWorks, createProject, pageWith } from "./consumer.js";

const folder = await createProject("browsers");

const REPORTING_PAGE = pageWith(`
  ${importMap("/node_modules/coppice/")}
  <script type="module">
    import { exercise } from "./exercise.js";
    const outcome = await exercise().catch((error) => ({ error: String(error) }));
    fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
  </script>`);

/** Debian keeps WebKitGTK's browser in the library folder of the machine's architecture. */
const findMiniBrowser = () =>
  readdirSync("/usr/lib")
    .map((name) => join("/usr/lib", name, "webkit2gtk-4.1/MiniBrowser"))
    .find(existsSync);

const firefox = process.env.COPPICE_FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
const xvfb = findProgram(["xvfb-run"]);
const webkit = xvfb && (process.env.COPPICE_WEBKIT ?? findMiniBrowser());

const BROWSERS = {
  Firefox: {
    options: needs(firefox, "No Firefox: put it on PATH, or set COPPICE_FIREFOX."),
    command: (url, profile) => [firefox, "--headless", "--no-remote", "--profile", profile, url],
  },
  WebKit: {
    options: needs(webkit, "No WebKit: install webkit2gtk-driver, xvfb and xauth, or set COPPICE_WEBKIT."),
    command: (url) => [xvfb, "--auto-servernum", webkit, url],
    // Unlike Safari, WebKitGTK gives an isolated page no shared memory unless it is asked to.
    env: { JSC_useSharedArrayBuffer: "1" },
  },
};

for (const [name, { options, command, env }] of Object.entries(BROWSERS)) {
  for (const isolated of [true, false]) {
    const title = `${name} trains ${isolated ? "with" : "without"} the two headers`;
    test(title, { ...options, timeout: 120_000 }, async (t) => {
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
      const profile = join(folder, `${name}-${isolated}`);
      mkdirSync(profile);
      const [program, ...args] = command(server.url, profile);
      // In a process group of its own, so that its display and its children end with it.
      const browser = spawn(program, args, {
        stdio: "ignore",
        detached: true,
        env: { ...process.env, ...env },
      });
      const closed = once(browser, "exit");
      t.after(() => browser.exitCode === null && process.kill(-browser.pid) && closed);
      const ended = closed.then(([code]) => ({ error: `${name} exited with ${code}` }));
      await assertWorks(await Promise.race([outcome, ended]), isolated ? 2 : 1);
    });
  }
}
