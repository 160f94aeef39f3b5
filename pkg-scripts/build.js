// node pkg-scripts/build.js [predict] [train] [train-threads] [topics] [topics-threads] [bench] [js] [--quick] [--names]
//
// With no part named, builds all that is published. --quick skips link-time optimisation, wasm-opt, the
// licence notices and the size budgets. --names keeps the functions' names for a profiler, and so skips
// the notices and the budgets too.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildEngine, ENGINES, PUBLISHED_ENGINES } from "./engines.js";
import { writeNotices } from "./notices.js";
import { installDependencies } from "./setup.js";
import { root } from "./shell.js";
import { fail, step } from "./step.js";
import { findToolchain, RUST_VERSION } from "./toolchain.js";

const { values: mode, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, names: { type: "boolean" } },
  allowPositionals: true,
});
const parts = positionals.length > 0 ? positionals : [...PUBLISHED_ENGINES, "js"];
const known = [...Object.keys(ENGINES), "js"];
const unknown = parts.find((part) => !known.includes(part));
if (unknown) await fail(`There is no part "${unknown}". The parts are ${known.join(", ")}.`);

const bundles = parts.includes("js");
const forRelease = bundles && !mode.quick && !mode.names;
const lacking = bundles ? PUBLISHED_ENGINES.filter((name) => !existsSync(join(root, "build", name))) : [];
const engines = Object.keys(ENGINES).filter((name) => parts.includes(name) || lacking.includes(name));

await step("Installing npm packages", () => installDependencies() || "already installed");
// The licence notices need cargo too.
if (engines.length > 0 || forRelease) await step(`Setting up Rust ${RUST_VERSION}`, findToolchain);
for (const name of engines) await step(`Compiling ${name}.wasm`, () => buildEngine(name, mode) || "cached");

// These modules import npm packages, which a fresh clone lacks until the first step has run.
if (bundles) {
  await step("Bundling the JavaScript", async () => {
    const { buildDeclarations, buildJavaScript } = await import("./bundle.js");
    const sources = await buildJavaScript();
    buildDeclarations();
    await (await import("./option-tables.js")).addDefaultsToDeclarations();
    if (forRelease) writeNotices(sources);
  });
}
if (forRelease) await step("Checking gzipped sizes", async () => (await import("./size.js")).checkSizes());
