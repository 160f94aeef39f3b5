// A cross-origin isolated page in which the built package can be imported by name.

import { launchChromium, openPackagePage } from "../tests/support/chromium.js";
import { toJsonWithArrays } from "./arrays.js";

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
  const offered = new Map();
  const browser = await launchChromium();
  const { page, server } = await openPackagePage(browser, {
    intercept: (path) => offered.has(path) && { body: offered.get(path) },
  });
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
