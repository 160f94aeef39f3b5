// Writes the service worker, with the hash of every file that it is to store.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type Plugin, transformWithOxc } from "vite";
import { samplePath } from "../src/samples.js";

const WORKER = "service-worker.js";
/** A visitor who never opens a larger sample does not download it. */
const MOST_SAMPLE_BYTES = 1_000_000;

export const integrityOf = (content: string | Uint8Array): string =>
  `sha256-${createHash("sha256").update(content).digest("base64")}`;

function filesOf(folder: string): { path: string; integrity: string }[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => ![WORKER, "_headers"].includes(path) && statSync(join(folder, path)).isFile())
    .sort()
    .flatMap((path) => {
      const content = readFileSync(join(folder, path));
      const [integrity, sample] = [integrityOf(content), /^samples\/(.*)\.csv$/.exec(path)?.[1]];
      if (sample)
        return content.length > MOST_SAMPLE_BYTES ? [] : { path: samplePath(sample, integrity), integrity };
      // Some hosts redirect index.html to its folder, and a redirect cannot answer a navigation.
      return { path: path === "index.html" ? "./" : path, integrity };
    });
}

export const offline: Plugin = {
  name: "offline",
  async writeBundle({ dir = "" }) {
    const source = fileURLToPath(new URL("service-worker.ts", import.meta.url));
    const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
    writeFileSync(
      join(dir, WORKER),
      `const FILES = ${JSON.stringify(filesOf(dir))};\n${code.replace(/^export \{\};?$/m, "")}`,
    );
  },
};
