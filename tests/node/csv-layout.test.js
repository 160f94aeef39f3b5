import assert from "node:assert/strict";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import { codes } from "../support/frames.js";

const CLEAN = ["city,price,sold", "Köln,1234.5,3", "Paris,-2.25,10", "Rome,0.5,7"];
const ROWS = [
  { city: "Köln", price: 1234.5, sold: 3 },
  { city: "Paris", price: -2.25, sold: 10 },
  { city: "Rome", price: 0.5, sold: 7 },
];
const clean = CLEAN.join("\n");
const german = clean.replaceAll(",", ";").replaceAll(".", ",");
const rowsOf = async (text, options) => [...(await readCsv(text, options))];

const SAVED_AS = {
  "the clean file": [clean],
  "semicolons and decimal commas": [german],
  tabs: [clean.replaceAll(",", "\t")],
  bars: [clean.replaceAll(",", "|")],
  "a sep= line": [`sep=;\r\n${german}`],
  "Windows line ends": [`${CLEAN.join("\r\n")}\r\n`],
  "mixed line ends": [`${CLEAN[0]}\r${CLEAN[1]}\r\n${CLEAN[2]}\n${CLEAN[3]}`],
  "a byte order mark in a string": [`\uFEFF${clean}`],
  "every cell quoted, after a space": [CLEAN.map((line) => `"${line.replaceAll(",", '", "')}"`).join("\n")],
  "trailing separators": [CLEAN.map((line) => `${line},,`).join("\n")],
  "trailing separators on the rows alone": [`${CLEAN[0]}\n${CLEAN.slice(1).join(",\n")},`],
  "blank rows around the table": [`\n\n${clean}\n,,\n\n`],
  "blank rows inside it": [CLEAN.join("\n \n"), "BLANK_ROWS"],
  "a title": [`Sales, by city\n\n${clean}`, "TITLE_ROWS"],
  "more titles than rows": [`Sales\nMay\nDraft\nNorth\nAll shops\n${clean}`, "TITLE_ROWS"],
  "a padded title": [`Umsatz, 2024;;\n;;\n${german}`, "TITLE_ROWS"],
  "export details": [`Exported:,2024-05-01\nBy:,Accounts\n${clean}`, "TITLE_ROWS"],
  comments: [`# made by a script, twice, in May, by hand\n${clean}`, "TITLE_ROWS"],
  "group names above the header": [`Place,Sales,\n${clean}`, "TITLE_ROWS"],
  "a row of units": [CLEAN.toSpliced(1, 0, ",EUR,pieces").join("\n"), "UNITS_ROW"],
  "a repeated header": [CLEAN.toSpliced(2, 0, CLEAN[0]).join("\n"), "REPEATED_HEADER"],
  "a totals row": [`${clean}\nTotal,1232.75,20`, "TOTALS_ROW"],
  "a source below it": [`${clean}\nSource: town hall`, "NOTE_ROWS"],
  "padded notes below its totals": [
    `${german}\nSumme;1232,75;20\n;;\nvorläufig;;\n* geschätzt;;`,
    "NOTE_ROWS",
    "TOTALS_ROW",
  ],
  "a note with commas": [`${clean}\nFigures are rounded, unchecked, and may change`, "NOTE_ROWS"],
  "a count of rows": [`${clean}\n(3 rows)`, "NOTE_ROWS"],
  "a comment inside it": [CLEAN.toSpliced(2, 0, "# France").join("\n"), "NOTE_ROWS"],
  "empty columns to its left": [[",Sales,,", ...CLEAN.map((line) => `,${line}`)].join("\n"), "TITLE_ROWS"],
};

for (const [name, [text, ...warned]] of Object.entries(SAVED_AS)) {
  test(`the same table comes from ${name}`, async () => {
    const frame = await readCsv(text);
    assert.deepEqual([...frame], ROWS);
    assert.deepEqual(codes(frame), warned);
  });
}

test("a last row named Total that adds nothing up is data", async () => {
  assert.equal((await readCsv("firm,staff\nShell,5\nBP,4\nTotal,7")).length, 3);
});

test("blank and repeated names become usable, and __proto__ is one of them", async () => {
  const frame = await readCsv(",a,a,a_2,__proto__\n1,2,3,4,5\n6,7,8,9,10");
  assert.deepEqual(Object.entries(frame.at(0)), [
    ["f0", 1],
    ["a", 2],
    ["a_3", 3],
    ["a_2", 4],
    ["__proto__", 5],
  ]);
  assert.deepEqual(codes(frame), ["COLUMN_RENAMED", "COLUMN_RENAMED"]);
});

test("a first row of data is kept, and the header option decides either way", async () => {
  const frame = await readCsv("5.1,setosa\n4.9,virginica");
  assert.deepEqual(frame.at(0), { f0: 5.1, f1: "setosa" });
  assert.deepEqual(codes(frame), ["NO_HEADER"]);
  assert.deepEqual(await rowsOf("land,2020\nPeru,1"), [{ land: "Peru", 2020: 1 }]);
  assert.deepEqual(await rowsOf("10,20\n1,2", { header: true }), [{ 10: 1, 20: 2 }]);
  assert.deepEqual((await rowsOf("a,b\nc,d", { header: false }))[0], { f0: "a", f1: "b" });
  assert.deepEqual(await rowsOf("land,2020,2021\nPeru,1,2"), [{ land: "Peru", 2020: 1, 2021: 2 }]);
});

test("one column may hold commas", async () => {
  assert.deepEqual(await rowsOf("x\n1,5\n2,25"), [{ x: 1.5 }, { x: 2.25 }]);
  const answers = ["Slow, but kind", "Fine", "Late, cold, and wrong"];
  assert.deepEqual((await readCsv(`answer\n${answers.join("\n")}`)).column("answer"), answers);
});

test("a given delimiter is used", async () => {
  assert.deepEqual(await rowsOf("a::b\n1::x,y", { delimiter: "::" }), [{ a: 1, b: "x,y" }]);
});

test("a ragged row or an unclosed quote is reported with its line", async () => {
  const refused = (text, message) => assert.rejects(readCsv(text), { code: "INVALID_DATA", message });
  await refused('a,b\n"two\nlines",1\n\nx,2,3\ny,4', /line 5.*3 cells.*2 columns/);
  await refused("a,b,c\n1,x,3\n4,5\n6,y,8", /line 3.*2 cells/);
  await refused("a,b\n1,2,3\n4,5,6", /line 2.*3 cells/);
  await refused('a,b\n1,2\n3,"open\n5,6', /line 3.*quote/);
  await refused('a,b\n1,"open\n3,4\n5,"x"', /line 2.*quote/);
  await refused(`a,b\n${"1,2\n".repeat(50_000)}3,4,5\n`, /line 50002/);
});

test("a file without data says so", async () => {
  await assert.rejects(readCsv(" \n\n"), /empty/);
  await assert.rejects(readCsv("a,b\n"), /no rows/);
  await assert.rejects(readCsv("<!DOCTYPE html>\n<p>Sign in"), /web page/);
  await assert.rejects(readCsv('[\n  {"a": 1},\n  {"a": 2}\n]'), /JSON/);
  await assert.rejects(readCsv("data/sales.csv"), /is a path/);
});

/** Rows may stop short of unnamed columns, so 25,000 short rows under this header fill the limit of cells. */
const WIDE_HEADER = `a,b${",".repeat(9998)}\n`;
const blankLines = (kilobytes) => `${" ".repeat(999)}\n`.repeat(kilobytes);

test("a file is refused as soon as its count passes a limit, and no sooner", async () => {
  // The last hundred rows are held back, since they may be notes.
  const endingOpen = (rows) => `${WIDE_HEADER}${"1,2\n".repeat(rows + 100)}${blankLines(200)}3,"\n`;
  await assert.rejects(readCsv(endingOpen(25_000)), { code: "INVALID_DATA", message: /quote/ });
  await assert.rejects(readCsv(endingOpen(25_001)), { code: "LIMIT_EXCEEDED", message: /cells/ });
});

test("a file whose start wrongly suggests too many rows is read again, in full", async () => {
  let passes = 0;
  class CountedBlob extends Blob {
    stream() {
      passes++;
      return super.stream();
    }
  }
  const rows = Array.from({ length: 300 }, (_, a) => ({ a, b: 2 * a }));
  const lines = rows.map(({ a, b }) => `${a},${b}\n`);
  const start = `\uFEFF${WIDE_HEADER}${lines.slice(0, -1).join("")}`;
  assert.deepEqual(await rowsOf(new CountedBlob([start, lines.at(-1)])), rows);
  assert.equal(passes, 1);

  passes = 0;
  const padding = new Array(250).fill(blankLines(60));
  assert.deepEqual(await rowsOf(new CountedBlob([start, ...padding, lines.at(-1)])), rows);
  assert.equal(passes, 2);
});

test("blank lines and repeated headers do not count toward the limit of cells", async () => {
  const header = Array.from({ length: 5000 }, (_, column) => `c${column}`).join(",");
  const row = new Array(5000).fill(1).join(",");
  const frame = await readCsv(`${header}\r\n${row}\r\n${",\r\n \r\n\r\n".repeat(60_000)}${header}\r\n${row}`);
  assert.equal(frame.length, 2);
});

test("too many columns, or too long a row, is refused", async () => {
  await assert.rejects(readCsv(`${"a,".repeat(200_000)}\n`), { code: "LIMIT_EXCEEDED", message: /columns/ });
  await assert.rejects(readCsv(`a,b\n1,"${"x".repeat(11e6)}`), { code: "LIMIT_EXCEEDED", message: /line 2/ });
  const huge = new Response("a", { headers: { "content-length": "9000000000" } });
  await assert.rejects(readCsv(huge), { code: "LIMIT_EXCEEDED", message: /bytes/ });
});

test("line ends inside quotes do not count toward the limit of rows", async () => {
  const note = `"say ""hi""${"\nx".repeat(1_000_000)}"`;
  const rows = [...new Array(200).fill('1,5" pipe'), ...new Array(17).fill(`2,${note}`)];
  const frame = await readCsv(`\uFEFF"n","note"\n${rows.join("\n")}\n`, { types: { note: "text" } });
  assert.equal(frame.length, rows.length);
});

test("a title whose commas give it the table's width is not the header", async () => {
  for (const title of ["Sales, by city, 2nd quarter", "# exported, unchecked, by hand"]) {
    assert.deepEqual(await rowsOf(`${title}\n${clean}`), ROWS);
  }
});

test("a pivot from pandas is read under its labels and the names of its index", async () => {
  const body = "N,1.5,2,3\nS,3,4,5\n";
  const years = ["region", "sales: 2022", "sales: 2023", "sales: 2024"];
  for (const [text, names] of [
    [`,sales,,\nyear,2022,2023,2024\nregion,,,\n${body}`, years],
    [`,sales,sales,sales\nyear,2022,2023,2024\nregion,,,\n${body}`, years],
    [`,a,b,c\n,max,max,min\nregion,,,\n${body}`, ["region", "a: max", "b: max", "c: min"]],
    [`,,fare,\n,class,1,2\nport,age,,\n${body}`, ["port", "age", "fare: 1", "fare: 2"]],
  ]) {
    const frame = await readCsv(text);
    assert.deepEqual(
      frame.types.map(({ name }) => name),
      names,
    );
    assert.deepEqual(Object.values(frame.at(0)), ["N", 1.5, 2, 3]);
  }
});

test("an early row with no numbers, or with flags in their place, is data", async () => {
  for (const rows of ["Ash,(D),(D)\nElm,5,2.5", "Ash,[c],[x]\nElm,5,2.5", "Ash,5,5\nElm,,"]) {
    const frame = await readCsv(`town,jobs,rate\n${rows}\nOak,7,1.5\n`);
    assert.deepEqual(frame.column("town"), ["Ash", "Elm", "Oak"]);
  }
});
