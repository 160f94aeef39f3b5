// Writes the service worker, with the hash of every file of the built site.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type Plugin, transformWithOxc } from "vite";

const WORKER = "service-worker.js";
/** A visitor who never opens a larger sample does not download it. */
const EAGER_SAMPLE_BYTES = 1_000_000;

const hashOf = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("base64");

export async function writeServiceWorker(folder: string): Promise<void> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => ![WORKER, "_headers"].includes(path) && statSync(join(folder, path)).isFile())
    .sort()
    .map((path) => {
      const content = readFileSync(join(folder, path));
      return {
        // Some hosts redirect index.html to its folder, and a redirect cannot answer a navigation.
        path: path === "index.html" ? "./" : path,
        integrity: `sha256-${hashOf(content)}`,
        eager: !path.startsWith("samples/") || content.length < EAGER_SAMPLE_BYTES,
      };
    });
  const source = fileURLToPath(new URL("service-worker.ts", import.meta.url));
  const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
  const site = { version: hashOf(JSON.stringify(files)), files };
  writeFileSync(
    join(folder, WORKER),
    `const SITE = ${JSON.stringify(site)};\n${code.replace(/^export \{\};?$/m, "")}`,
  );
}

export const offline = (): Plugin => ({
  name: "offline",
  writeBundle: ({ dir }) => writeServiceWorker(dir as string),
});
