import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { trainBoostedTrees } from "coppice";
import { exportJavaScript, exportLightGbm, exportSql, importModel } from "coppice/interop";
import { readTables } from "../../pkg-scripts/option-tables.js";
import {
  assertRefused,
  fixturePath,
  folder,
  put,
  readBack,
  run,
  sales,
  shell,
  start,
  succeeds,
  toCsv,
} from "../support/command-line.js";

const csv = toCsv(sales(5000));
const model = await trainBoostedTrees(sales(200), { target: "price", rounds: 3 });
put("sales.csv", csv);
put("model.coppice", model.save({ metadata: { by: "test" } }));

const needsShell = { skip: process.platform === "win32" && "needs a POSIX shell" };

describe("usage", { concurrency: 2 }, () => {
  test("the help has a described flag for every declared option", async () => {
    const tables = await readTables();
    const listed = {
      train: ["DATA", "TREE", "STOPPING", "BOOST", "FOREST", "TRAINER", "TEXT", "CSV", "WORKBOOK", "RUN"],
      topics: ["TOPIC", "TEXT", "CSV", "RUN"],
    };
    for (const [command, names] of Object.entries(listed)) {
      const { stdout } = await succeeds(`${command} --help`);
      for (const { name } of names.flatMap((table) => tables[`${table}_OPTIONS`].entries)) {
        if (["signal", "finishEarly", "onProgress", "like", "text"].includes(name)) continue;
        const flag = name.replace(/[A-Z]/g, "-$&").toLowerCase();
        assert.match(stdout, new RegExp(`^  --${flag}\\b.*\\n {6}\\S+ \\S+`, "m"));
      }
    }
    assert.match((await succeeds("--help")).stdout, /train.*evaluate.*predict.*topics.*inspect.*convert/s);
    const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
    assert.equal((await succeeds("--version")).stdout, `${version}\n`);
  });

  const REFUSALS = [
    ["trian", 2, /no command "trian"\. Did you mean "train"/],
    ["train sales.csv --targt price", 2, /no flag --targt\. Did you mean --target\?/],
    ["train sales.csv --target price --num-leaves 5", 2, /Did you mean --leaves\?/],
    ["train sales.csv --target --rounds 5", 2, /--target needs a value/],
    ["train sales.csv --target price --rounds many", 2, /--rounds must be a whole number .*, not "many"/],
    ["train sales.csv --target price --trees 5", 2, /--trees is for --learner forest/],
    ["train sales.csv --target price --types town=word", 2, /--types must be written as COLUMN=number/],
    ["train sales.csv", 2, /needs --target/],
    ["train sales.csv --target prise", 2, /--target names the column "prise".*Did you mean "price"/],
    ["train sales.csv --target price --quantile 0.1", 2, /--quantile needs --loss "quantile"/],
    ["train none.csv --target price", 1, /Cannot read none\.csv: no such file/],
    ["train . --target price", 1, /it is a folder/],
    [
      "train sales.csv --target price --out none/model.coppice",
      1,
      /Cannot write none\/model\.coppice: no such file/,
    ],
    ["train sales.csv --target price --out ./sales.csv", 2, /would overwrite the input sales\.csv/],
    ["predict model.coppice", 2, /needs a model and a file/],
    ["predict sales.csv model.coppice", 1, /sales\.csv: The file starts with "area,.*coppice train/],
    ["predict model.coppice sales.csv --out scored.xlsx", 2, /writes CSV or JSON/],
    ["convert model.coppice", 2, /needs --to/],
  ];
  for (const [args, status, pattern] of REFUSALS)
    test(`${args} gets one line`, () => assertRefused(run(args), status, pattern));

  test("a column that is named like an option stays a column in messages", () =>
    assertRefused(
      run("train - --target y", "time,y\n03/04/2024,1\n05/06/2024,2\n"),
      1,
      /Column "time", line 2: .* Set --date-order to "dmy"/,
    ));

  test("inspect describes a model", async () => {
    const { stdout } = await succeeds("inspect model.coppice");
    assert.match(stdout, /regression of "price": 3 trees.*area +number.*"by":"test"/s);
    const { features, importance } = JSON.parse((await succeeds("inspect - --json", model.save())).stdout);
    assert.deepEqual({ features, importance }, { features: model.features, importance: model.importance() });
  });

  test("convert writes what the API does", async () => {
    assert.equal((await succeeds("convert model.coppice --to lightgbm")).stdout, await exportLightGbm(model));
    await succeeds("convert model.coppice --out model.mjs");
    assert.equal(String(readBack("model.mjs")), await exportJavaScript(model));
    const { stdout } = await succeeds("convert model.coppice --to sql --dialect postgres --table homes");
    assert.equal(stdout, await exportSql(model, { dialect: "postgres", table: "homes" }));
    const path = fixturePath("interop/xgboost.json");
    const { bytes } = await succeeds(["convert", path, "--to", "coppice", "--iterations", "all"]);
    assert.deepEqual(
      bytes,
      Buffer.from((await importModel(readFileSync(path), { iterations: "all" })).save()),
    );
  });

  test("nothing of the command line is in a bundle for other runtimes", () => {
    for (const platform of ["web", "workerd", "edge-light"]) {
      const bundle = new URL(`../../dist/${platform}/`, import.meta.url);
      for (const file of readdirSync(bundle))
        assert.ok(!readFileSync(new URL(file, bundle)).includes("parseArgs"), file);
    }
  });
});

describe("outputs", { concurrency: 2 }, () => {
  /** Makes a folder that holds only `out.csv`. Gives a check that this is still so. */
  function withOldOutput(name) {
    mkdirSync(join(folder, name));
    put(`${name}/out.csv`, "old");
    return () => {
      assert.deepEqual(readdirSync(join(folder, name)), ["out.csv"]);
      assert.equal(String(readBack(`${name}/out.csv`)), "old");
    };
  }

  test("a reader that stops early is no error", needsShell, async () => {
    const { stdout, stderr } = await shell(
      '{ coppice predict model.coppice sales.csv; echo "status $?" >&2; } | head -n 1',
    );
    assert.deepEqual([stdout, stderr], ["area,town,noise,price,sold,prediction\n", "status 0\n"]);
  });

  test("a CSV file can replace itself, through a link, and keeps its permissions", needsShell, async () => {
    chmodSync(join(folder, put("own.csv", csv)), 0o600);
    symlinkSync("own.csv", join(folder, "link.csv"));
    await succeeds("predict model.coppice own.csv --out link.csv");
    assert.equal(String(readBack("own.csv")), (await succeeds("predict model.coppice sales.csv")).stdout);
    assert.ok(lstatSync(join(folder, "link.csv")).isSymbolicLink());
    assert.equal(statSync(join(folder, "own.csv")).mode & 0o777, 0o600);
  });

  test("an input is not appended to, or replaced by another format", needsShell, async () => {
    await assertRefused(shell("coppice predict model.coppice sales.csv >> sales.csv"), 2, /overwrite/);
    put("rows.data", JSON.stringify(sales(3)));
    await assertRefused(run("predict model.coppice rows.data --out rows.data"), 2, /overwrite/);
    assert.equal(String(readBack("sales.csv")), csv);
  });

  test("bad data leaves the old output", async () => {
    const assertKept = withOldOutput("bad");
    await assertRefused(
      run("predict model.coppice - --out bad/out.csv", `${csv}1x2,Ash,1,1,no\n`),
      1,
      /line 5002/,
    );
    assertKept();
  });

  test("an output that cannot be written whole is an error, and leaves the old one", needsShell, async () => {
    const assertKept = withOldOutput("full");
    await assertRefused(
      shell("ulimit -f 1; coppice predict model.coppice sales.csv --out full/out.csv"),
      1,
      /Cannot write full\/out\.csv/,
    );
    assertKept();
    await assertRefused(
      shell("ulimit -f 1; coppice convert model.coppice --to javascript > cut.js"),
      1,
      /Cannot write standard output/,
    );
  });

  test("a read-only file is not replaced", {
    skip: process.getuid?.() === 0 && "root may write any file",
  }, async () => {
    const assertKept = withOldOutput("locked");
    chmodSync(join(folder, "locked/out.csv"), 0o444);
    await assertRefused(run("predict model.coppice sales.csv --out locked/out.csv"), 1, /Cannot write/);
    assertKept();
  });

  test("Ctrl+C leaves the old output", needsShell, async () => {
    const assertKept = withOldOutput("stopped");
    const { child, ended } = start("predict model.coppice - --out stopped/out.csv");
    // A pipe holds less than this, so it drains only once the command is reading.
    child.stdin.write(csv + toCsv(sales(5000)).repeat(10));
    await once(child.stdin, "drain");
    child.kill("SIGINT");
    assert.equal((await ended).signal, "SIGINT");
    assertKept();
  });
});
