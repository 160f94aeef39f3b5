import assert from "node:assert/strict";
import { test } from "node:test";
import { readTable } from "coppice/files";
import { assertRefused, codes, contentOf } from "../support/frames.js";
import { fixture, partsOf, rowsXml, SHEET, withStatedSize, workbook, zip } from "../support/workbooks.js";

const read = (rows, settings) => readTable(workbook(rowsXml(rows), settings));

test("percentages, formulas, errors, durations, styled text and merged cells give their values", async () => {
  assert.deepEqual(
    [...(await readTable(fixture("cells.xlsx")))],
    [
      { region: "North", share: 0.125, ratio: 8, worked: 0.25, note: "very late" },
      { region: "North", share: 1.234, ratio: Number.NaN, worked: 1.5, note: "two\nlines" },
      { region: "South", share: 0.07, ratio: 0, worked: 2, note: "_x0041_" },
    ],
  );
});

test("a report's title, blank rows, totals and notes are skipped, and lines are the sheet's", async () => {
  const frame = await readTable(fixture("orders-1904.xlsx"));
  const skipped = ["OTHER_SHEETS", "TITLE_ROWS", "BLANK_ROWS", "NOTE_ROWS", "TOTALS_ROW"];
  assert.deepEqual(codes(frame).slice(0, 5), skipped);
  assert.deepEqual([frame.line(0), frame.line(-1)], [6, 46]);
  assert.ok(!codes(await readTable(fixture("orders.xlsx"))).includes("OTHER_SHEETS"));
});

test("a sheet is chosen by its name, or by its place from 1", async () => {
  const book = fixture("orders-1904.xlsx");
  for (const sheet of ["Lookup", "lookup", 1])
    assert.deepEqual([...(await readTable(book, { sheet }))], [{ code: "a", rate: 1 }]);
  for (const sheet of ["Reprot", 4])
    await assertRefused(readTable(book, { sheet }), /sheets are "Lookup", "Report", "Q&A"/, "INVALID_OPTION");
  await assertRefused(readTable(book, { sheet: 0 }), /from 1/, "INVALID_OPTION");
});

test("a sheet of notes before the table is passed over", async () => {
  const parts = partsOf(fixture("orders.xlsx"));
  const withCover = (name, rows) => ({
    ...parts,
    "xl/workbook.xml": parts["xl/workbook.xml"].replace('"Orders"', `"${name}"`),
    [SHEET]: partsOf(workbook(rowsXml(rows)))[SHEET],
    "xl/worksheets/sheet2.xml": parts[SHEET],
  });
  for (const book of [
    withCover("Start", [["Exported in May"], ["Unchecked"]]),
    withCover("Read me", [
      ["By", "Accounts"],
      ["In", "May"],
    ]),
  ]) {
    const frame = await readTable(zip(book));
    assert.deepEqual([frame.length, codes(frame)[0]], [40, "OTHER_SHEETS"]);
  }
});

test("formulas that were never calculated are refused, and not read as empty or 0", async () => {
  await assertRefused(readTable(fixture("orders-1904.xlsx"), { sheet: "Q&A" }), /"B2" was never calculated/);
  await assertRefused(readTable(fixture("uncalculated.xlsx")), /"B2" was never calculated/);
});

test("a number format makes a date, a time or a code of a number", async () => {
  const cases = [
    ["yyyy\\-mm\\-dd", 45356, "2024-03-05"],
    ["[$-409]mmmm\\ d\\,\\ yyyy;@", 1, "1900-01-01"],
    ["d/m/yy", 61, "1900-03-01"],
    ["mmm", 45356, "2024-03-05"],
    ['yyyy"年"m"月"', 45356, "2024-03-05"],
    ["m/d/yy h:mm", 45356.3333333333, "2024-03-05T08:00:00"],
    ["hh:mm", 45356.5, "2024-03-05T12:00:00"],
    ["hh:mm", 0.711805555555556, "17:05:00"],
    ["mm:ss.00", 1.5 / 86400, "00:00:01.500"],
    ["00000", 501, "00501"],
    ...['0 "days"', "[Red]0.0", "General", "0.00E+00", "0.0\\ \\h", "#,##0 [$USD]", "@"].map((code) => [
      code,
      12,
      "12",
    ]),
    ["0", "12345678901234567", "12345678901234567"],
  ];
  const cells = cases.map(([, value], style) => `<c s="${style + 1}"><v>${value}</v></c>`);
  const names = cases.map((_, column) => `c${column}`);
  const frame = await read([names, cells], { codes: ["General", ...cases.map(([code]) => code)] });
  assert.deepEqual(
    names.map((name) => frame.text(name)[0]),
    cases.map(([, , text]) => text),
  );
  const settings = { codes: ["General", "d/m/yy"], settings: 'date1904="true"' };
  assert.deepEqual((await read([["day"], ['<c s="1"><v>43830</v></c>']], settings)).text("day"), [
    "2024-01-01",
  ]);
});

test("a number is never read by the decimal mark of the text beside it", async () => {
  assert.deepEqual(
    [...(await read([["x"], [1.234], ["2,5"], ["1.000,5"]])).column("x")],
    [1.234, 2.5, 1000.5],
  );
});

test("XML in any spelling gives the same cells", async () => {
  const phonetic = '<c t="inlineStr"><is><t>東京</t><rPh><t>トウキョウ</t></rPh></is></c>';
  const frame = await read([["a"], ["&#128512;&#x41;&amp;lt;"], [phonetic], ["x<![CDATA[<b>]]>"]], {
    level: 0,
  });
  assert.deepEqual(frame.text("a"), ["😀A&lt;", "東京", "x<b>"]);
  const parts = partsOf(fixture("orders.xlsx"));
  const prefixed = parts[SHEET].replace(/<(\/?)(?=\w)/g, "<$1x:").replaceAll("><", ">\r\n  <");
  assert.deepEqual(
    contentOf(await readTable(zip({ ...parts, [SHEET]: prefixed }))),
    contentOf(await readTable(zip(parts))),
  );
});

test("a small table may stand anywhere, and dates may name its columns", async () => {
  const table = [
    ["city", "sold"],
    ["Ulm", 1],
    ["Rome", 2],
  ];
  for (const above of [[], [[null, "Sales"]], [["Sales"]], [[null, null, "Sales"], []]]) {
    const frame = await read([...above, ...table.map((row) => [null, ...row])]);
    assert.deepEqual(
      [...frame],
      [
        { city: "Ulm", sold: 1 },
        { city: "Rome", sold: 2 },
      ],
    );
  }
  const months = [45292, 45323].map((day) => `<c s="1"><v>${day}</v></c>`);
  const frame = await read(
    [
      ["city", ...months],
      ["Ulm", 1, 2],
    ],
    { codes: ["General", "mmm-yy"] },
  );
  assert.deepEqual([...frame], [{ city: "Ulm", "2024-01-01": 1, "2024-02-01": 2 }]);
});

test("a cell beside the table is kept, and one in the sheet's last corner is a note", async () => {
  const rows = [["a", "b"], ...Array.from({ length: 3000 }, (_, at) => [at, 1])];
  rows[2900].push(7);
  const frame = await read(rows);
  assert.deepEqual(
    frame.text("f2"),
    rows.slice(1).map((row) => String(row[2] ?? "")),
  );
  const corner = '<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>';
  const far = await readTable(workbook(rowsXml(rows.slice(0, 200)) + corner));
  assert.deepEqual([far.length, far.types.length, codes(far)], [199, 2, ["NOTE_ROWS"]]);
});

test("a changed digit, a false size or broken XML is found", async () => {
  const bytes = workbook(rowsXml([["a"], [12345]]), { level: 0 });
  const changed = Buffer.from(bytes);
  changed[bytes.indexOf("12345")]++;
  for (const damaged of [changed, withStatedSize(bytes, SHEET, 20), withStatedSize(bytes, SHEET, 1e9)])
    await assertRefused(readTable(damaged), /damaged.*checksum/);
  await assertRefused(readTable(workbook("<row><c></row>")), /damaged.*XML/);
  await assertRefused(read([["a"], ['<c t="s"><v>99</v></c>']]), /damaged.*A2/);
});
