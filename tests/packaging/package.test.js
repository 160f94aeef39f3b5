import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { targetFolder } from "../../pkg-scripts/toolchain.js";
import { projectRoot } from "../support/server.js";
import { assertWorks, createProject, execute, tarball } from "./consumer.js";

const tool = (name) => join(projectRoot, "node_modules/.bin", name);

test("publint finds nothing", async () => {
  const { stdout } = await execute(tool("publint"), ["run", await tarball(), "--strict"], projectRoot);
  assert.match(stdout, /All good/);
});

test("every entry's types resolve for ESM consumers", async () => {
  const { stdout } = await execute(
    tool("attw"),
    [await tarball(), "--profile", "esm-only", "--format", "json"],
    projectRoot,
  );
  const { problems } = JSON.parse(stdout).analysis;
  assert.deepEqual(
    problems.filter(({ resolutionKind }) => !["node10", "node16-cjs"].includes(resolutionKind)),
    [],
  );
});

test("the tarball has its licences, no dependency, and no path of the machine that built it", async () => {
  const modules = join(await createProject("contents"), "node_modules");
  assert.deepEqual(
    readdirSync(modules).filter((name) => !name.startsWith(".")),
    ["coppice"],
  );
  const files = readdirSync(join(modules, "coppice"), { recursive: true });
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE", "README.md", "dist/THIRD-PARTY-NOTICES.txt"]) {
    assert.ok(files.includes(name), name);
  }
  for (const path of files
    .map((file) => join(modules, "coppice", file))
    .filter((path) => statSync(path).isFile())) {
    for (const folder of [projectRoot, `${homedir()}/`])
      assert.ok(!readFileSync(path).includes(folder), path);
  }
});

test("the README's examples run, and compile under strict TypeScript with no cast", async () => {
  const examples = [...readFileSync(join(projectRoot, "README.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  assert.ok(examples.length > 0);
  const files = Object.fromEntries(
    examples.flatMap(([, code], i) => ["js", "ts"].map((ext) => [`readme-${i}.${ext}`, code])),
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
    types: ["node"],
  };
  const tsconfig = JSON.stringify({ compilerOptions, include: ["readme-*.ts"] });
  const folder = await createProject("readme", { ...files, "tsconfig.json": tsconfig });
  await execute(tool("tsc"), ["--project", "."], folder);
  for (const i of examples.keys()) await execute(process.execPath, [`readme-${i}.js`], folder);
});

test("an install from a git URL builds the package, and it works", async () => {
  // The clone shares compiled code with this one, wherever their sources agree.
  process.env.CARGO_TARGET_DIR = targetFolder;
  const folder = await createProject("git", {}, `git+${pathToFileURL(projectRoot)}`);
  await assertWorks(JSON.parse((await execute(process.execPath, ["print.js"], folder)).stdout));
});
