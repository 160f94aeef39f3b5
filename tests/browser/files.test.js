import assert from "node:assert/strict";
import { test } from "node:test";
import { readTable } from "coppice/files";
import { launchChromium, needsChromium, openPackagePage } from "../support/chromium.js";
import { fixture, rowsXml, workbook } from "../support/workbooks.js";

const CODECS = ["snappy", "gzip", "zstd", "brotli", "lz4"];
const NAMES = [
  "orders.csv",
  "orders.jsonl",
  "orders.xlsx",
  ...CODECS.map((codec) => `orders-${codec}.parquet`),
];

/** Runs in the page. */
async function readInPage(path) {
  const { readTable } = await import("/dist/web/files.js");
  const file = await (await fetch(path)).blob();
  return readTable(file).then(
    (frame) => JSON.stringify([...frame]),
    (error) => `${error.name}: ${error.message}`,
  );
}

test(
  "Chromium reads each format with no worker or WebAssembly, and loads a parser when it needs it",
  needsChromium,
  async (t) => {
    const browser = await launchChromium();
    t.after(() => browser.close());
    const long = workbook(
      rowsXml([["a", "b"], ...Array.from({ length: 20_000 }, (_, a) => [a, `row ${a}`])]),
    );
    const damaged = Buffer.from(long).fill(0, 20_000, 20_010);
    const bodies = { "/long.xlsx": long, "/damaged.xlsx": damaged };
    const { page, server, close } = await openPackagePage(browser, {
      headers: { "Content-Security-Policy": "script-src 'self' 'unsafe-inline'; worker-src 'none'" },
      intercept: (path) => bodies[path] && { body: bodies[path] },
    });
    t.after(close);
    const scripts = () => server.requests.filter((path) => path.endsWith(".js")).length;
    const inNode = async (bytes) => JSON.stringify([...(await readTable(bytes))]);
    for (const name of NAMES) {
      const before = scripts();
      assert.equal(
        await page.evaluate(readInPage, `/tests/fixtures/files/${name}`),
        await inNode(fixture(name)),
      );
      assert.ok(scripts() > before, `the parser for ${name} was loaded too soon`);
    }
    assert.equal(await page.evaluate(readInPage, "/long.xlsx"), await inNode(long));
    assert.match(await page.evaluate(readInPage, "/damaged.xlsx"), /^CoppiceError: The workbook is damaged/);
  },
);
