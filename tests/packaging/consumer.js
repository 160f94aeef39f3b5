// Projects that depend on the packed tarball, made below .work/ so that they find the build tools.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { installDependencies } from "../../pkg-scripts/setup.js";
import { exercise } from "../support/exercise.js";
import { projectRoot } from "../support/server.js";

export const here = join(projectRoot, "tests/packaging");
export const toolPath = (name) => join(here, "node_modules/.bin", name);

installDependencies(here);

/** Runs a program to its end, and resolves with `{ stdout, stderr }`. */
export function execute(program, args, cwd, env = {}) {
  const setting = {
    cwd,
    env: { ...process.env, NO_COLOR: "1", ...env },
    timeout: 900_000,
    maxBuffer: 2 ** 26,
  };
  return promisify(execFile)(program, args, setting).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

function emptyFolder(name) {
  const folder = join(here, ".work", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

let packed;

/** The path of the tarball, made from dist/ as it stands. */
export function tarball() {
  if (packed) return packed;
  const folder = emptyFolder(`tarball-${process.pid}`);
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const packing = execute("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], projectRoot);
  packed = packing.then(({ stdout }) => join(folder, stdout.trim().split("\n").at(-1)));
  return packed;
}

export const pageWith = (scripts) => `<!doctype html><link rel="icon" href="data:,">${scripts}`;

/** Makes a project with the shared scripts and `files`, installs coppice in it, and resolves with its folder. */
export async function createProject(name, files = {}, source = tarball()) {
  const folder = emptyFolder(name);
  for (const file of ["../support/exercise.js", "projects/main.js", "projects/print.js"]) {
    cpSync(join(here, file), join(folder, basename(file)));
  }
  const manifest = JSON.stringify({ name: "consumer", private: true, type: "module" });
  for (const [file, text] of Object.entries({ "package.json": manifest, ...files })) {
    writeFileSync(join(folder, file), text);
  }
  await execute("npm", ["install", "--no-audit", "--no-fund", "--no-package-lock", await source], folder);
  return folder;
}

let reference;

/** Checks a project's outcome against the same exercise, run in this process. */
export async function assertWorks(outcome, threads = 2) {
  reference ??= await exercise();
  assert.ok(Math.abs(reference.price - 40) < 4 && reference.oneErrorClass);
  assert.deepEqual(outcome, { ...reference, threads });
}

/** Opens a page that runs the exercise. Resolves with its outcome, what it requested, and its complaints. */
export async function visit(browser, url) {
  const page = await browser.newPage();
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
  try {
    await page.goto(url);
    const deadline = Date.now() + 90_000;
    while (!(await page.title()).startsWith("{") && Date.now() < deadline) await page.waitForTimeout(100);
    const title = await page.title();
    assert.ok(title.startsWith("{"), `The page gave no outcome. ${complaints}`);
    return { outcome: JSON.parse(title), requests, complaints };
  } finally {
    await page.close();
  }
}

/** The page trained from the real files, with no fallback and no complaint. */
export async function assertWorksDirectly({ outcome, requests, complaints }) {
  await assertWorks(outcome);
  assert.deepEqual(complaints, []);
  assert.equal(requests.filter((url) => /\.wasm(\?|$)/.test(url)).length, 3, requests.join("\n"));
  assert.deepEqual(
    requests.filter((url) => url.startsWith("blob:")),
    [],
  );
}
