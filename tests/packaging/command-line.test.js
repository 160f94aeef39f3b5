import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readTable } from "../../dist/node/files.js";
import { trainBoostedTrees } from "../../dist/node/index.js";
import {
  assertRefused,
  fixturePath,
  folder,
  parseCsv,
  sales,
  startProgram,
  toCsv,
} from "../support/command-line.js";
import { execute, tarball } from "./consumer.js";

// The folder is outside the repository, so that npx can find no other copy of the package.
await execute("npm", ["install", "--no-audit", "--no-fund", "--prefix", folder, await tarball()], folder);
const workbook = readFileSync(fixturePath("files/orders.xlsx"));
writeFileSync(join(folder, "orders.xlsx"), workbook);

const npx = (line) => startProgram("sh", ["-c", line.replaceAll("coppice ", "npx --no -- coppice ")]).ended;

test("npx coppice trains on a workbook, and predicts the API's numbers", async () => {
  const trained = await npx("coppice train orders.xlsx --target price --out orders.model");
  assert.equal(trained.status, 0, trained.stderr);
  assert.match(trained.stdout, /baseline/);
  const frame = await readTable(workbook);
  const model = await trainBoostedTrees(frame, { target: "price" });
  const { stdout } = await npx("coppice predict orders.model orders.xlsx");
  assert.deepEqual(
    parseCsv(stdout).map(({ prediction }) => Number(prediction)),
    [...model.predictBatch(frame)],
  );
});

test("a missing file, a wrong column and an unknown flag each get one line and their status", async () => {
  await assertRefused(npx("coppice train none.xlsx --target price"), 1, /none\.xlsx/);
  await assertRefused(npx("coppice train orders.xlsx --target prise"), 2, /"prise"/);
  await assertRefused(npx("coppice train orders.xlsx --target price --fast"), 2, /--fast/);
});

test("a pipe into head is no error", async () => {
  writeFileSync(join(folder, "sales.csv"), toCsv(sales(10_000)));
  writeFileSync(
    join(folder, "sales.model"),
    (await trainBoostedTrees(sales(100), { target: "price", rounds: 2 })).save(),
  );
  const { stdout, stderr } = await npx(
    '{ coppice predict sales.model sales.csv; echo "status $?" >&2; } | head -n 2',
  );
  assert.equal(stdout.split("\n").length, 3);
  assert.equal(stderr, "status 0\n");
});
