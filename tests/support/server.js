import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** @typedef {import("node:http").IncomingMessage} Request */
/**
 * @typedef {{ folder?: string, isolated?: boolean, headers?: Record<string, string>,
 *   intercept?: (path: string, request: Request) => any }} ServeOptions
 */

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` on loopback. `intercept(path, request)` may answer first, with `{ status?, type?, body }`.
 * Resolves with `{ url, requests, close }`, where `requests` lists the paths asked for.
 * @param {ServeOptions} options
 */
export async function serve({ folder = projectRoot, isolated = true, headers = {}, intercept } = {}) {
  /** @type {string[]} */
  const requests = [];
  /**
   * @param {string} path
   * @param {Request} request
   */
  async function answer(path, request) {
    const special = await intercept?.(path, request);
    if (special) return special;
    const file = join(folder, path.endsWith("/") ? `${path}index.html` : path);
    return readFile(file).then(
      (body) => ({ body, type: TYPES[extname(file)] }),
      () => ({ status: 404, type: TYPES[".html"], body: "<h1>Not found</h1>" }),
    );
  }
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    requests.push(path);
    const { status = 200, type = "application/octet-stream", body } = await answer(path, request);
    response.writeHead(status, { "Content-Type": type, ...(isolated && ISOLATION), ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/**
 * The import map of a page that uses the package at `base` with no bundler.
 * @param {string} base
 */
export function importMap(base) {
  const files = {
    coppice: "index",
    "coppice/predict": "predict",
    "coppice/csv": "csv",
    "coppice/files": "files",
    "coppice/interop": "interop",
  };
  const imports = Object.fromEntries(
    Object.entries(files).map(([name, file]) => [name, `${base}dist/web/${file}.js`]),
  );
  return `<script type="importmap">${JSON.stringify({ imports })}</script>`;
}
