// What the page hands back: rows, code and commands. Each is run as a user would run it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { exportSql } from "coppice/interop";
import { build } from "vite";
import { scratchFolder } from "../../support/scratch.js";
import { projectRoot } from "../../support/server.js";
import { csvOf, generate, normal, pick, QUICK, shop } from "../../support/tables.js";
import { takeAway, trainOn } from "./results.js";
import { journey } from "./site.js";
import { copyCode, runEdgeCode, runWebCode } from "./snippets.js";

const ODD_NAME = "--it's $(late), `y`";

const orders = csvOf(
  generate(300, (random, row) => {
    const [weight, town] = [10 * random(), pick(random, ["Ulm", "Jena", "Hof"])];
    return {
      invoice: row % 50 === 0 ? `C${536_000 + row}` : 536_000 + row,
      phone: `+49 170 ${1000 + (row % 3)}`,
      predicted: row % 2 ? "12E3" : "007",
      weight: weight.toFixed(2).replace(".", ","),
      town,
      [ODD_NAME]: weight + normal(random) > (town === "Ulm" ? 3 : 6) ? "yes" : "no",
    };
  }),
  ";",
).replace("\n536007;", "\n;;;;;\n536007;");

const THEMES = ["parcel courier delivery late box", "refund invoice charge card bank"].map((theme) =>
  theme.split(" "),
);
const answers = csvOf(
  generate(80, (random, row) => ({
    answer: row % 10 === 3 ? "" : Array.from({ length: 6 }, () => pick(random, THEMES[row % 2])).join(" "),
    note: `seen by clerk number ${row} on the day after`,
  })),
);

/** A project that has the package installed, and these files. */
function project(files) {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(projectRoot, join(folder, "node_modules/coppice"));
  for (const [name, content] of Object.entries({ "package.json": '{ "type": "module" }', ...files }))
    writeFileSync(join(folder, name), content);
  return folder;
}

/** Runs the copied commands in a shell, and gives the model that they saved. */
function runCommands(commands, csv) {
  const cwd = project({ "table.csv": csv, "new.csv": csv });
  const { bin } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));
  const npx = `npx() { shift; "${process.execPath}" node_modules/coppice/${bin.coppice} "$@"; }`;
  execFileSync("sh", ["-ec", `${npx}\n${commands}`], { cwd, stdio: "pipe" });
  assert.ok(readFileSync(join(cwd, "scored.csv")).length > csv.length);
  return readFileSync(join(cwd, "table.coppice.bin"));
}

export function takeAwayJourneys() {
  journey(
    "rows come back as they came, and the module, the query and the command give the same model",
    async (user) => {
      const { page, view, card, button, download, choose, inspect } = user;
      await trainOn(user, orders, () => page.getByLabel("Use invoice").uncheck());
      await page.getByRole("slider").fill("0.3");
      const { file, model, output, table } = await takeAway(user, orders);
      const written = (await download(() => button("For this data").click())).toString().slice(1).split("\n");
      assert.equal(
        written.map((line) => line.split(";").slice(0, 6).join(";")).join("\n"),
        `${orders}`.replace(ODD_NAME, `'${ODD_NAME}`),
      );
      assert.match(written[1], /;(yes|no);0,\d+;0,\d+;(true|false)$/);
      assert.deepEqual(output.column("predicted (2)"), model.predictBatch(table));

      await download(() => choose("For another file", "new.csv", orders.replaceAll("Hof", "Gera")));
      const unseen = table.column("town").filter((town) => town === "Hof").length;
      assert.match(await card("Worth knowing").textContent(), new RegExp(`town\\W+${unseen} of 300 rows`));
      await inspect("another-file");

      const usage = await copyCode(user, "Plain JavaScript");
      const module = await download(() => button("Download the module").click());
      const folder = project({ "table.model.js": module, "use.js": usage });
      const { predict } = await import(join(folder, "table.model.js"));
      assert.deepEqual(
        Array.from(table, (row) => predict({ ...row })),
        model.predictBatch(table),
      );
      assert.match(
        execFileSync(process.execPath, ["use.js"], { cwd: folder, encoding: "utf8" }),
        /^(yes|no) \[/,
      );
      await inspect("plain-javascript");

      await page.getByRole("radio", { name: "SQL" }).check();
      await page.getByLabel("Database").selectOption("DuckDB");
      await page.getByLabel("Table", { exact: true }).fill("my orders");
      assert.equal(
        await copyCode(user, "SQL"),
        await exportSql(model, { dialect: "duckdb", table: "my orders" }),
      );
      await inspect("sql");

      assert.deepEqual(runCommands(await copyCode(user, "Command line"), orders), file);
      await inspect("command-line");
      await view("Score", "Where to draw the line");
    },
  );

  journey(
    "a model without its data has an example with real values, whose code survives a build",
    async (user) => {
      const { go, choose, see, card, view } = user;
      const rows = shop(400);
      const model = await trainBoostedTrees(rows, { target: "y", ...QUICK, rounds: 60 });
      await go();
      await choose("Open a file", "shop.coppice.bin", model.save());
      await see(card("One tree"));
      await view("Take it away", "The model");
      const code = await copyCode(user, "Web app");
      const { input } = await runWebCode(code, model.save());
      assert.ok(Object.values(input).every((cell) => cell !== null));
      assert.deepEqual(model.check([input]), []);
      assert.ok(Number.isInteger(input.age));

      const page = '<script type="module" src="./main.js"></script>';
      const root = project({ "index.html": page, "main.js": code, "shop.coppice.bin": model.save() });
      await build({ root, logLevel: "error" });
      const built = readdirSync(join(root, "dist/assets")).find((name) => name.endsWith(".bin"));
      assert.deepEqual(new Uint8Array(readFileSync(join(root, "dist/assets", built))), model.save());
    },
  );

  journey("topics leave blank answers empty, remember their column, and refuse a wrong key", async (user) => {
    const { page, go, choose, see, card, view, train, button, download, inspect } = user;
    await go();
    await choose("Open a file", "table.csv", answers);
    await see(card("Columns"));
    await page.getByLabel("Find topics").check();
    await page.getByLabel("Text column").selectOption("answer");
    await page.getByLabel("Number of topics").fill("2");
    await train("Topic map");
    await view("Take it away", "The model");
    const file = await download(() => button("Download the model").click());
    const model = await loadModel(file);
    const firstTopic = async (start) =>
      (await readCsv(await download(start))).column(`topic 0: ${model.names[0]}`);
    const table = await readCsv(answers);
    const expected = Float64Array.from(table.column("answer"), (text) =>
      text ? model.infer(text)[0].toPrecision(6) : Number.NaN,
    );
    assert.deepEqual(
      (await firstTopic(() => button("For this data").click())).map(Number.isNaN),
      expected.map(Number.isNaN),
    );
    const edge = await copyCode(user, "Edge function");
    assert.equal((await runEdgeCode(edge, file, { body: "late parcel" })).status, 400);
    assert.equal(
      (await (await runEdgeCode(edge, file, { text: "late parcel" })).json())[0].share,
      model.infer("late parcel")[0],
    );
    const again = await loadModel(runCommands(await copyCode(user, "Command line"), answers));
    assert.deepEqual(again.wordTopicCounts(), model.wordTopicCounts());

    await page.reload();
    await view("Take it away", "The model");
    assert.deepEqual(await firstTopic(() => choose("For another file", "new.csv", answers)), expected);
    assert.equal(await page.getByLabel("Text column of the file").inputValue(), "answer");
    await inspect("topics-another-file");
    await page.getByLabel("Text column of the file").selectOption("note");
    const unknown = await readCsv(await download(() => button("Download its mixtures").click()));
    assert.deepEqual(unknown.text(`topic 0: ${model.names[0]}`), new Array(80).fill(""));
  });
}
