// The engine with exports that time single kernels. It is built for this alone, and never published.

import { readFileSync } from "node:fs";
import { buildEngine } from "../pkg-scripts/engines.js";

/** @param {boolean} quick */
export async function loadBenchEngine(quick) {
  buildEngine("bench", { quick });
  const folder = new URL("../build/bench/", import.meta.url);
  const engine = await import(new URL("engine.js", folder).href);
  engine.initSync({ module: readFileSync(new URL("engine_bg.wasm", folder)) });
  return engine;
}
