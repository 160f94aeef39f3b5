// The demo's download gives back a table's every row and cell as it came.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readTable } from "coppice/files";
import fc from "fast-check";
import Papa from "papaparse";
import { importSources } from "../../pkg-scripts/import-sources.js";
import { rowsXml, workbook } from "../support/workbooks.js";

const { toCsv } = await importSources(["www/src/export/csv/write.ts"]);

/** The download, with a column that holds each row's index plus a half. */
async function written(content, reading = {}) {
  const file = new Blob([content]);
  const frame = await readTable(file, reading);
  const columns = [{ name: "predicted", cell: (row) => row + 0.5 }];
  return (await toCsv({ file, frame, reading }, columns, new AbortController().signal)).text();
}

const lines = (...all) => `${all.join("\n")}\n`;

const CASES = {
  "codes, phone numbers, blank rows and a name that is taken": [
    lines(
      "invoice,code,phone,Predicted",
      'C536368,12E3,+49 170 1234567,"007"',
      ",,,",
      "",
      "536369, NA ,+1 (555) 010-9999,-1.50",
    ),
    lines(
      "invoice,code,phone,Predicted,predicted (2)",
      'C536368,12E3,+49 170 1234567,"007",0.5',
      ",,,,",
      "",
      "536369, NA ,+1 (555) 010-9999,-1.50,1.5",
    ),
  ],
  "a title, semicolons, decimal commas and totals": [
    lines("Sales", "", "town;price", "Ulm;1.000,5", "Jena;2,5", "Gera;3", "Hof;4", "Total;1.010,0"),
    lines(
      "Sales",
      "",
      "town;price;predicted",
      "Ulm;1.000,5;0,5",
      "Jena;2,5;1,5",
      "Gera;3;2,5",
      "Hof;4;3,5",
      "Total;1.010,0;",
    ),
  ],
  "semicolons with decimal points": ["a;b\r\nx;12.00\r\ny;3", "a;b;predicted\r\nx;12.00;0.5\r\ny;3;1.5"],
  "commas with decimal commas": [
    lines("a,b", 'x,"1,5"', 'y,"2,25"'),
    lines("a,b,predicted", 'x,"1,5","0,5"', 'y,"2,25","1,5"'),
  ],
  "a stated separator": [lines("sep=^", "a^b", "x^1"), lines("sep=^", "a^b^predicted", "x^1^0.5")],
  "a space after each comma": [
    lines("a, b", '1, "x, y"', '2, "z"'),
    lines("a, b, predicted", '1, "x, y", 0.5', '2, "z", 1.5'),
  ],
  "repeated, blank and trailing names": [
    lines("a,a,,", "1,2,3,", "4,5,6,"),
    lines("a,a,,,predicted", "1,2,3,,0.5", "4,5,6,,1.5"),
  ],
  "short rows": [
    lines("a,b,c", "x,1,2", "y,3", "z,4,5"),
    lines("a,b,c,predicted", "x,1,2,0.5", "y,3,,1.5", "z,4,5,2.5"),
  ],
  "row names": [lines("a,b", "r1,1,2", "r2,3,4"), lines(",a,b,predicted", "r1,1,2,0.5", "r2,3,4,1.5")],
  "no header": [lines("1.5,20", "3.5,40"), lines("f0,f1,predicted", "1.5,20,0.5", "3.5,40,1.5")],
  "one column with commas and a blank answer": [
    lines("review", "Good, but late", "", "Cold, and wet"),
    lines("review,predicted", '"Good, but late",0.5', ",", '"Cold, and wet",1.5'),
  ],
  formulas: [
    lines("=a,b", "=1+1,-5 kg", '"@x, y",-$4', "-2+3,-", "+cmd,-1.2E+03"),
    lines("'=a,b,predicted", "'=1+1,-5 kg,0.5", `"'@x, y",-$4,1.5`, "'-2+3,-,2.5", "'+cmd,-1.2E+03,3.5"),
  ],
  "backslashes before quotes": [
    lines("a,b", String.raw`"the \"red\", one",1`, String.raw`"C:\\",2`),
    lines("a,b,predicted", String.raw`"the \"red\", one",1,0.5`, String.raw`"C:\\",2,1.5`),
    { escape: "\\" },
  ],
  "another encoding": [
    Buffer.from("a\tb\nKöln\t1\n", "latin1"),
    "a\tb\tpredicted\nKöln\t1\t0.5\n",
    { encoding: "windows-1252" },
  ],
  "the gaps between a workbook's rows": [
    workbook(
      rowsXml([
        ["code", "n"],
        ["007", 1.5],
        [null, null],
        ["12E3", 2],
      ]),
    ),
    "code,n,predicted\r\n007,1.5,0.5\r\n\r\n12E3,2,1.5\r\n",
  ],
  JSON: ['[{"a":"12E3","b":1.5},\n\n{"a":"=x, y"}]', `a,b,predicted\r\n12E3,1.5,0.5\r\n"'=x, y",,1.5\r\n`],
};

for (const [name, [content, expected, reading]] of Object.entries(CASES)) {
  test(`the demo's download keeps ${name}`, async () =>
    assert.equal(await written(content, reading), expected));
}

test("the demo's download keeps any cells, wherever the file is cut into pieces", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab é😀",;\t\n\\'), maxLength: 8 });
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 7 });
  const marks = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
  });
  const property = fc.asyncProperty(table, marks, async (cells, marks) => {
    const rows = Array.from({ length: 9000 }, (_, row) => [
      `row ${row}`,
      `${row % 97}.25`,
      ...cells[row % cells.length],
    ]);
    const head = ["id", "size", "one", "two"];
    const output = await written(Papa.unparse([head, ...rows], marks));
    assert.deepEqual(Papa.parse(output, marks).data, [
      [...head, "predicted"],
      ...rows.map((row, at) => [...row, `${at}.5`]),
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 10, endOnFailure: true });
});
