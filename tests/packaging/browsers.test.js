// Firefox and WebKit need no driver, since the page posts its outcome.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram, needs } from "../support/needs.js";
import { importMap } from "../support/server.js";
import { FIREFOX, outcomeOf } from "../support/undriven.js";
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

const xvfb = findProgram(["xvfb-run"]);
const webkit = xvfb && (process.env.COPPICE_WEBKIT ?? findMiniBrowser());

const BROWSERS = {
  Firefox: FIREFOX,
  WebKit: {
    options: needs(webkit, "No WebKit: install webkit2gtk-driver, xvfb and xauth, or set COPPICE_WEBKIT."),
    command: (url) => [xvfb, "--auto-servernum", webkit, url],
    // Unlike Safari, WebKitGTK gives an isolated page no shared memory unless it is asked to.
    env: { JSC_useSharedArrayBuffer: "1" },
  },
};

for (const [name, browser] of Object.entries(BROWSERS)) {
  for (const isolated of [true, false]) {
    const title = `${name} trains ${isolated ? "with" : "without"} the two headers`;
    test(title, { ...browser.options, timeout: 120_000 }, async (t) => {
      await assertWorks(await outcomeOf(t, browser, REPORTING_PAGE, { folder, isolated }), isolated ? 2 : 1);
    });
  }
}
