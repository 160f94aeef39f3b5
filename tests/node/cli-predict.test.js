import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { trainBoostedTrees } from "coppice";
import { readTable } from "coppice/files";
import { importModel } from "coppice/interop";
import { importSources } from "../../pkg-scripts/import-sources.js";
import {
  assertRefused,
  fixturePath,
  parseCsv,
  put,
  run,
  sales,
  start,
  succeeds,
  toCsv,
} from "../support/command-line.js";
import { rowsXml, workbook } from "../support/workbooks.js";

const features = ["area", "town"];
const price = await trainBoostedTrees(sales(300), {
  target: "price",
  features,
  rounds: 8,
  validation: { fraction: 0.3 },
});
const sold = await trainBoostedTrees(sales(300), { target: "sold", features, rounds: 8 });
put("price.coppice", price.save());
put("sold.coppice", sold.save());

const predicted = async (input, flags = "") =>
  (await succeeds(`predict price.coppice -${flags}`, input)).stdout;
const of = (area, town) => String(price.predict({ area, town }));
const column = (text, name) => parseCsv(text).map((row) => row[name]);

describe("what predict hands back", { concurrency: 2 }, () => {
  test("every row and cell comes back as it came, and a name is not used twice", async () => {
    const { stdout, stderr } = await succeeds(
      "predict price.coppice -",
      [
        "invoice,code,phone,area,town,prediction",
        "536365,12E3,+49 30 1234-567,50.50, Ash ,old",
        ",,,,,",
        'C536368,007,-5,NA,Oak,"a ""b"",\nc"',
        "",
        "536370,1.10,=1+1,70,Elm",
        "",
      ].join("\n"),
    );
    assert.equal(
      stdout,
      [
        "invoice,code,phone,area,town,prediction,prediction_2",
        `536365,12E3,+49 30 1234-567,50.50, Ash ,old,${of(50.5, "Ash")}`,
        ",,,,,,",
        `C536368,007,-5,NA,Oak,"a ""b"",\nc",${of(null, "Oak")}`,
        "",
        `536370,1.10,'=1+1,70,Elm,,${of(70, "Elm")}`,
        "",
      ].join("\n"),
    );
    assert.match(stderr, /new one is "prediction_2"/);
  });

  test("the separator, decimal mark, line ends, titles, totals and notes are the file's own", async () => {
    const text =
      "\ufeffsep=;\r\nHouses\r\n\r\ntown;area\r\nAsh;50,5\r\nOak;99\r\nTotal;149,5\r\nSource: town hall\r\n";
    const [ash, oak] = [of(50.5, "Ash"), of(99, "Oak")].map((number) => number.replace(".", ","));
    assert.equal(
      await predicted(text),
      `\ufeffsep=;\r\nHouses\r\n\r\ntown;area;prediction\r\nAsh;50,5;${ash}\r\nOak;99;${oak}\r\nTotal;149,5;\r\nSource: town hall\r\n`,
    );
  });

  test("another encoding comes back as marked UTF-8, and R's row names keep their header", async () => {
    const input = Buffer.from("town\tarea\nKöln\tAsh\t50\nBonn\tOak\t60\n", "latin1");
    assert.equal(
      await predicted(input, " --encoding windows-1252 --delimiter tab"),
      `\ufefftown\tarea\tprediction\nKöln\tAsh\t50\t${of(50, "Ash")}\nBonn\tOak\t60\t${of(60, "Oak")}\n`,
    );
  });

  test("only what a spreadsheet would run gets an apostrophe", async () => {
    const { guardFormula } = await importSources(["src/js/cli/predict/formulas.ts"]);
    for (const cell of [
      "-5",
      "+1.5e3",
      "-1.234,5",
      "-$5",
      "-12%",
      "+1 (555) 010-9999 x12",
      "-",
      "a=b",
      "jo@example.org",
    ])
      assert.equal(guardFormula(cell), cell);
    for (const cell of ["=A1", " =A1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "+1+cmd|x"])
      assert.equal(guardFormula(cell), `'${cell}`);
    assert.deepEqual(column(await predicted("note,area,town\n=A1,50,Ash\n", " --keep-formulas"), "note"), [
      "=A1",
    ]);
  });

  test("a classifier adds each probability, and takes a threshold", async () => {
    const rows = sales(30, 3);
    const found = JSON.parse(
      (await succeeds("predict sold.coppice - --threshold 0.2 --json", toCsv(rows))).stdout,
    );
    assert.deepEqual(
      found.map((row) => [row.area, row.prediction, row.probability_no, row.probability_yes]),
      rows.map((row) => [
        String(row.area),
        sold.predict(row, { threshold: 0.2 }),
        ...sold.probabilities(row),
      ]),
    );
  });

  test("intervals and explanations are the API's", async () => {
    const row = { area: 110, town: "Elm" };
    const [found] = JSON.parse(await predicted(toCsv([row]), " --level 0.8 --explain --top 1 --json"));
    const { baseline, contributions, others } = price.explain(row, { scale: "output", top: 1 });
    assert.deepEqual(found, {
      ...{ area: "110", town: "Elm", prediction: price.predict(row), ...price.interval(row, { level: 0.8 }) },
      ...{ baseline, reason_1: "area", effect_1: contributions[0].effect, others },
    });
  });

  test("every format is read, from a file or a pipe", async () => {
    const csv = await readTable(readFileSync(fixturePath("files/orders.csv")));
    const model = await trainBoostedTrees(csv, { target: "price", rounds: 4 });
    put("orders.coppice", model.save());
    for (const name of ["orders.xlsx", "orders-zstd.parquet", "orders.jsonl"]) {
      const path = fixturePath(`files/${name}`);
      const { stdout } = await succeeds(
        ["predict", "orders.coppice", name.endsWith("parquet") ? "-" : path],
        readFileSync(path),
      );
      assert.deepEqual(column(stdout, "prediction").map(Number), [...model.predictBatch(csv)], name);
      assert.deepEqual(column(stdout, "postcode"), csv.text("postcode"), name);
    }
    const sheet = workbook(rowsXml([features, [50, "Ash"]]));
    assert.deepEqual(column(await predicted(sheet, " --sheet 1"), "prediction"), [of(50, "Ash")]);
  });

  test("another library's model is used as it is", async () => {
    const path = fixturePath("interop/lightgbm.txt");
    const text = "island,sex,band,beak,depth\nBiscoe,MALE,1,45.5,15\nDream,FEMALE,2,38,19\n";
    const expected = (await importModel(readFileSync(path))).predictBatch(await readTable(text));
    assert.deepEqual(
      column((await succeeds(["predict", path, "-"], text)).stdout, "prediction"),
      expected.map(String),
    );
  });

  test("errors name the line, and flags for options", async () => {
    const refused = (input, pattern) => assertRefused(run("predict price.coppice -", input), 1, pattern);
    await refused('area,town\n50,"A\nsh"\n1x2,Oak\n', /standard input: Column "area", line 4: "1x2"/);
    await refused("Area,town\n50,Ash\n", /no column "area"\. It has "Area"\..*--allow-absent/);
    await refused(Buffer.from("area,town\n50,Köln\n", "latin1"), /with --encoding/);
  });
});

describe("a CSV file of several chunks", { concurrency: 2 }, () => {
  /** With it, the first chunk ends after about 1,600 rows. */
  const FILLER = "x".repeat(10_000);
  const longFile = (header, count, rowOf) =>
    `${header},filler\n${Array.from({ length: count }, (_, row) => `${rowOf(row)},${FILLER}\n`).join("")}`;
  const lastCells = (text) =>
    text
      .trimEnd()
      .split("\n")
      .slice(1)
      .map((line) => line.slice(line.lastIndexOf(",") + 1));

  test("rows are written before the input ends, in a heap that is smaller than the file", async () => {
    const { child, ended } = start("predict price.coppice -", ["--max-old-space-size=96"]);
    const rowOf = (row) => `${30 + (row % 90)},${row % 5000 === 4999 ? "Yew" : "Ash"}`;
    child.stdin.write(longFile("area,town", 15_000, rowOf));
    await once(child.stdout, "data");
    child.stdin.end();
    const { status, stdout, stderr } = await ended;
    assert.equal(status, 0, stderr);
    const expected = Array.from({ length: 15_000 }, (_, row) => of(...rowOf(row).split(",")));
    assert.deepEqual(lastCells(stdout), expected);
    assert.match(stderr, /"town", 3 of 15000 rows have a level .* The first is line 5001\./);
  });

  test("a column keeps one order of day and month throughout", async () => {
    const days = Array.from({ length: 336 }, (_, at) => ({
      day: `${1 + (at % 12)}/${1 + (at % 28)}/2024`,
      y: at % 12,
    }));
    const model = await trainBoostedTrees(days, { target: "y", rounds: 5 });
    put("days.coppice", model.save());
    const provenFirst = longFile("day", 2500, (row) => (row === 0 ? "25/01/2024" : "11/02/2024"));
    const { stdout } = await succeeds("predict days.coppice -", provenFirst);
    assert.notEqual(model.predict({ day: "2024-02-11" }), model.predict({ day: "2024-11-02" }));
    assert.deepEqual(
      new Set(lastCells(stdout).slice(1)),
      new Set([String(model.predict({ day: "2024-02-11" }))]),
    );
    const provenLast = longFile("day", 2500, (row) => (row === 2499 ? "25/01/2024" : "11/02/2024"));
    await assertRefused(
      run("predict days.coppice -", provenLast),
      1,
      /--date-order "mdy", but lines \d+ to 2501 fit only "dmy"/,
    );
  });
});
