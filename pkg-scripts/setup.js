// What a fresh clone needs before anything else runs. It imports nothing from node_modules.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.js";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * @param {string[]} args
 * @param {import("./shell.js").Setting} [setting]
 */
export function npm(args, setting) {
  // On Windows `npm` is a batch file, which only a shell can start.
  const script = process.env.npm_execpath;
  if (script?.endsWith("npm-cli.js")) run(process.execPath, [script, ...args], setting);
  else run("npm", args, setting);
}

/** Installs the locked dependencies of the package in `folder`, unless they are there. */
export function installDependencies(folder = root) {
  const { packages } = readJson(join(folder, "package-lock.json"));
  const installed = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies }).every(
    (name) => {
      const manifest = join(folder, "node_modules", name, "package.json");
      return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`].version;
    },
  );
  if (installed) return;
  npm(["install", "--no-save", "--include=dev", "--dry-run=false", "--no-audit", "--no-fund"], {
    cwd: folder,
  });
}

export function installAndBuild() {
  installDependencies();
  run(process.execPath, ["pkg-scripts/build.js"]);
}
