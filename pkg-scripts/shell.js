import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Toolchains and build results that all of a user's clones share. */
export const cache =
  process.env.COPPICE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "coppice");

/** @typedef {{ env?: NodeJS.ProcessEnv, cwd?: string }} Setting */

/**
 * Runs a program, and throws if it fails. Its output goes to stderr: `npm pack --json` owns stdout.
 * @param {string} program
 * @param {string[]} args
 * @param {Setting} [setting]
 */
export function run(program, args, { env, cwd = root } = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error(`Failed: ${program} ${args.join(" ")}`, { cause: error });
}

/**
 * What a program prints, or undefined if it is absent or fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Setting} [setting]
 */
export function output(program, args, { env, cwd = root } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * Runs a command of a dev dependency.
 * @param {string} name the package
 * @param {string} command
 * @param {string[]} args
 */
export function runTool(name, command, args) {
  const folder = join(root, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, bin[command] ?? bin), ...args]);
}

/**
 * The files below a folder of the project whose names end in `ending`, sorted, relative to the root.
 * @param {string} folder
 * @param {string} ending
 */
export function filesIn(folder, ending) {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name.replaceAll(sep, "/")}`)
    .sort();
}

/**
 * Names a build result after everything that goes into it.
 * @param {string[]} files
 * @param {unknown} settings
 */
export function fingerprint(files, settings) {
  const hash = createHash("sha256").update(JSON.stringify([files, settings]));
  for (const file of files) hash.update(readFileSync(join(root, file)));
  return hash.digest("hex").slice(0, 16);
}
