// node pkg-scripts/build.js [predict] [train] [train-threads] [bench] [js] [--quick] [--names]
//
// With no part named, builds all that is published. --quick skips link-time optimisation, wasm-opt, the
// licence notices and the size budgets. --names keeps the functions' names for a profiler, and so skips the budgets.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildDeclarations, buildJavaScript } from "./bundle.js";
import { buildEngine, ENGINES } from "./engines.js";
import { writeNotices } from "./notices.js";
import { root } from "./shell.js";
import { checkSizes } from "./size.js";

const PUBLISHED = ["predict", "train", "train-threads"];

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, names: { type: "boolean" } },
  allowPositionals: true,
});
const parts = positionals.length > 0 ? positionals : [...PUBLISHED, "js"];
const known = [...Object.keys(ENGINES), "js"];
const unknown = parts.find((part) => !known.includes(part));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${known.join(", ")}.`);

for (const name of Object.keys(ENGINES)) {
  const lacking = parts.includes("js") && PUBLISHED.includes(name) && !existsSync(join(root, "build", name));
  if (parts.includes(name) || lacking) buildEngine(name, values);
}
if (parts.includes("js")) {
  const sources = await buildJavaScript();
  buildDeclarations();
  if (!values.quick && !values.names) {
    writeNotices(sources);
    await checkSizes();
  }
}
