// npm test [-- STEP ...]: sets up, builds, and runs the named steps, or all but `packaging`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cargoFor, SIMD } from "./engines.js";
import { checkLayout } from "./layout.js";
import { installAndBuild } from "./setup.js";
import { filesIn, root, run, runTool } from "./shell.js";
import { fail } from "./step.js";
import { cargo, hostTool, WASM_TARGET } from "./toolchain.js";

const DENY_WARNINGS = ["--", "-Dwarnings"];
const TOOLS = ["--manifest-path", "pkg-scripts/tools/Cargo.toml"];

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
function cargoForWasm([verb, ...args], env) {
  cargo([verb, "--locked", "--target", WASM_TARGET, "--no-default-features", ...args], {
    RUSTFLAGS: SIMD,
    ...env,
  });
}

function lint() {
  checkLayout(join(root, "src"));
  runTool("@biomejs/biome", "biome", ["check", "--error-on-warnings"]);
  for (const project of [".", "www", "www/offline", "bench"]) {
    if (existsSync(join(root, project, "tsconfig.json")))
      runTool("typescript", "tsc", ["--project", project]);
  }
  run(process.execPath, ["pkg-scripts/option-docs.js", "--check"]);
  cargo(["fmt", "--check", "--all"]);
  cargo(["fmt", "--check", ...TOOLS]);
  cargo(["clippy", "--locked", "--all-targets", ...DENY_WARNINGS]);
  // The bindings compile only for wasm. The `bench` feature includes `trees` and `topics`, so one run checks all.
  cargoForWasm(["clippy", "--features=bench", "--all-targets", ...DENY_WARNINGS]);
  cargoForWasm(["clippy", ...DENY_WARNINGS]);
  // The release profile reuses the procedural macros that the build compiled with these settings.
  cargoFor("train-threads", ["clippy", "--features=topics", "--release", ...DENY_WARNINGS]);
}

function wasm() {
  const runner = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: hostTool("test-runner") };
  cargoForWasm(["test", "--features=trees,topics", "--lib"], runner);
}

/** @param {string} suite a folder of tests/ */
const nodeTests = (suite) => () => {
  const files = filesIn(`tests/${suite}`, ".test.js").filter((file) => !file.includes("node_modules"));
  if (files.length === 0) throw new Error(`tests/${suite} holds no tests`);
  run(process.execPath, ["--test", "--test-reporter=spec", ...files]);
};

const SUITES = ["node", "fuzz", "edge", "browser", "reference", "packaging"];

/** @type {Record<string, () => void>} */
const STEPS = {
  lint,
  rust: () => cargo(["test", "--locked"]),
  wasm,
  ...Object.fromEntries(SUITES.map((suite) => [suite, nodeTests(suite)])),
};

const named = process.argv.slice(2);
const steps = named.length > 0 ? named : Object.keys(STEPS).filter((step) => step !== "packaging");
const unknown = steps.find((step) => !Object.hasOwn(STEPS, step));
if (unknown) await fail(`There is no step "${unknown}". The steps are ${Object.keys(STEPS).join(", ")}.`);

installAndBuild();
const outcomes = steps.map((step) => {
  console.error(`\n== ${step}`);
  const started = performance.now();
  let outcome = "passed";
  try {
    STEPS[step]();
  } catch (error) {
    console.error(String(error));
    outcome = "FAILED";
    process.exitCode = 1;
  }
  return `${step.padEnd(10)} ${outcome} in ${Math.round((performance.now() - started) / 1000)} s`;
});
console.log(`\n${outcomes.join("\n")}`);
