// Compiles the crate to build/NAME/{engine.js,engine.d.ts,engine_bg.wasm}.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { cache, filesIn, fingerprint, root, run, runTool } from "./shell.js";
import { cargo, hostTool, RUST_VERSION, TOOL_SOURCES, targetFolder, WASM_TARGET } from "./toolchain.js";

export const SIMD = "-Ctarget-feature=+simd128";

const SHARED_MEMORY = [
  "-Ctarget-feature=+simd128,+atomics,+bulk-memory",
  ...["--shared-memory", "--max-memory=4294967296", "--import-memory"].map((flag) => `-Clink-arg=${flag}`),
  ...["__heap_base", "__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"].map(
    (symbol) => `-Clink-arg=--export=${symbol}`,
  ),
];

const REBUILD_STD = "-Zbuild-std=std,panic_abort";

/** @type {Record<string, { cargo: string[], rustc: string[], wasmOpt: string[] }>} */
export const ENGINES = {
  // Without panic messages, none of the formatting code is linked.
  predict: {
    cargo: [REBUILD_STD],
    rustc: [SIMD, "-Zunstable-options", "-Cpanic=immediate-abort"],
    wasmOpt: ["-O3", "--strip-debug", "--strip-producers"],
  },
  train: { cargo: ["--features=train"], rustc: [SIMD], wasmOpt: ["-O2"] },
  // After -O3 or -Os, Node 20's baseline compiler miscompiles the code around `memory.atomic.wait32`.
  "train-threads": { cargo: ["--features=threads", REBUILD_STD], rustc: SHARED_MEMORY, wasmOpt: ["-O2"] },
  bench: { cargo: ["--features=bench"], rustc: [SIMD], wasmOpt: ["-O2"] },
};

const results = join(cache, "engines");
const RESULTS_KEPT = 60;

/**
 * Runs a cargo command with the target, features and flags of one engine.
 * @param {string} name
 * @param {string[]} command
 * @param {string[]} [moreFlags]
 */
export function cargoFor(name, [verb, ...args], moreFlags = []) {
  const engine = ENGINES[name];
  cargo([verb, "--target", WASM_TARGET, "--no-default-features", ...engine.cargo, ...args], {
    RUSTC_BOOTSTRAP: "1",
    CARGO_ENCODED_RUSTFLAGS: [...engine.rustc, ...moreFlags].join("\x1f"),
  });
}

/**
 * @param {string} name
 * @param {boolean} quick
 * @param {string} folder
 */
function compile(name, quick, folder) {
  const profile = quick ? "quick" : "release";
  // Panic messages hold source paths, and a published binary must not name its builder's folders.
  const privacy = quick ? [] : [`--remap-path-prefix=${homedir()}=~`];
  // Cargo skips link-time optimisation unless cdylib is the only crate type.
  cargoFor(name, ["rustc", "--lib", "--crate-type", "cdylib", "--profile", profile], privacy);
  const linked = join(targetFolder, WASM_TARGET, profile, "coppice.wasm");
  const wasm = join(folder, "engine_bg.wasm");
  // The prediction binary is called without generated bindings.
  if (name === "predict") cpSync(linked, wasm);
  else run(hostTool("bindgen"), [linked, folder]);
  if (quick) return;
  runTool("binaryen", "wasm-opt", [wasm, "-o", wasm, "--strip-target-features", ...ENGINES[name].wasmOpt]);
}

function dropOldResults() {
  const byAge = readdirSync(results)
    .map((name) => ({ path: join(results, name), time: statSync(join(results, name)).mtimeMs }))
    .sort((a, b) => b.time - a.time);
  for (const { path } of byAge.slice(RESULTS_KEPT)) rmSync(path, { recursive: true, force: true });
}

/**
 * Compiles an engine, unless the same sources were compiled the same way before.
 * @param {string} name
 * @param {boolean} quick
 */
export function buildEngine(name, quick) {
  const sources = [
    "Cargo.toml",
    "Cargo.lock",
    "pkg-scripts/engines.js",
    ...TOOL_SOURCES,
    ...filesIn("src", ".rs"),
  ];
  const result = join(results, `${name}-${fingerprint(sources, [RUST_VERSION, quick])}`);
  if (!existsSync(result)) {
    console.error(`Building ${name}`);
    mkdirSync(results, { recursive: true });
    const draft = mkdtempSync(join(results, "draft-"));
    try {
      compile(name, quick, draft);
      if (!existsSync(result)) renameSync(draft, result);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
    dropOldResults();
  }
  const folder = join(root, "build", name);
  rmSync(folder, { recursive: true, force: true });
  cpSync(result, folder, { recursive: true });
}
