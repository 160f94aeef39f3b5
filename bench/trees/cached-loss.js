// The slower peers take minutes, and their losses depend only on their version and the table.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../../pkg-scripts/shell.js";
import { PINS } from "../python.js";

const folder = join(cache, "peer-losses");

/**
 * A peer's test loss with its default settings: from the user's cache folder, or else from `measure`.
 * @param {string} peer a key of PINS
 * @param {import("./problem.js").Problem} problem
 * @param {() => Promise<{ loss: number }>} measure
 * @returns {Promise<number>}
 */
export async function cachedLoss(peer, problem, measure) {
  const table = createHash("sha256").update(JSON.stringify(problem)).digest("hex").slice(0, 16);
  const path = join(folder, `${peer}-${PINS[peer]}-${table}.json`);
  if (!existsSync(path)) {
    const { loss } = await measure();
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, JSON.stringify(loss));
  }
  return JSON.parse(readFileSync(path, "utf8"));
}
