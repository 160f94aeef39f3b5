// A cross-origin isolated page in which the built package can be imported by name.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { toJsonWithArrays } from "./arrays.js";

const { exports } = JSON.parse(await readFile(new URL("../package.json", import.meta.url), "utf8"));
const imports = Object.fromEntries(
  Object.entries(exports).map(([entry, files]) => [`coppice${entry.slice(1)}`, files.default ?? files]),
);
const PAGE = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`;

/**
 * Close it when done.
 *
 *     const page = await openPage();
 *     await page.put("adult", { table, options });
 *     const { seconds } = await page.run(async ({ adult }) => {
 *       const { trainBoostedTrees } = await import("coppice");
 *       const start = performance.now();
 *       await trainBoostedTrees(adult.table, adult.options);
 *       return { seconds: (performance.now() - start) / 1000 };
 *     });
 */
export async function openPage() {
  /** @type {Map<string, string | Uint8Array>} */
  const offered = new Map([["/", PAGE]]);
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    const body = offered.get(path) ?? (await readFile(new URL(`..${path}`, import.meta.url)).catch(() => {}));
    response.writeHead(body ? 200 : 404, {
      "content-type":
        path === "/" ? "text/html" : path.endsWith(".wasm") ? "application/wasm" : "text/javascript",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    });
    response.end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: onPath.find((path) => existsSync(path)) });
  const page = await browser.newPage();
  await page.goto(
    `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`,
  );
  const data = await page.evaluateHandle(() => /** @type {Record<string, any>} */ ({}));

  return {
    version: browser.version(),
    /**
     * Copies JSON and typed arrays into the page, as `data[name]`.
     * @param {string} name
     * @param {unknown} value
     */
    async put(name, value) {
      const json = toJsonWithArrays(value, (bytes) => {
        const path = `/offered/${offered.size}`;
        offered.set(path, bytes);
        return path;
      });
      offered.set("/offered/json", json);
      await data.evaluate(receive, name);
      offered.clear();
    },
    /**
     * Runs a function in the page, where it sees nothing of its module.
     * @template T
     * @param {(data: Record<string, any>, argument: any) => T | Promise<T>} work
     * @param {unknown} [argument]
     * @returns {Promise<T>}
     */
    run: (work, argument) => data.evaluate(work, argument),
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/**
 * Runs in the page.
 * @param {Record<string, any>} data
 * @param {string} name
 */
async function receive(data, name) {
  /** @type {[any, string, { $array: string, at: string }][]} */
  const arrays = [];
  const text = await (await fetch("/offered/json")).text();
  const holder = JSON.parse(`[${text}]`, function (key, item) {
    if (item?.$array) arrays.push([this, key, item]);
    return item;
  });
  for (const [parent, key, { $array, at }] of arrays) {
    parent[key] = new (Reflect.get(globalThis, $array))(await (await fetch(at)).arrayBuffer());
  }
  data[name] = holder[0];
}
