// The rows at the top and the bottom of a table, and rows that are not as wide as it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import { codes } from "../support/frames.js";

const rowsOf = async (text) => [...(await readCsv(text))];

test("a survey's export is read under the names of its questions", async () => {
  const ids = ["startDate", "QID1", "QID2"].map((id) => `"{""ImportId"":""${id}""}"`);
  const answers = "2024-03-05,34,Yes\n2024-03-06,51,No";
  const qualtrics = await readCsv(
    `StartDate,Q1,Q2\nStart Date,How old are you?,Do you cycle?\n${ids}\n${answers}`,
  );
  assert.deepEqual([qualtrics.length, qualtrics.line(0), codes(qualtrics)], [2, 4, ["UNITS_ROW"]]);
  assert.deepEqual(qualtrics.at(0), { StartDate: new Date("2024-03-05"), Q1: 34, Q2: "Yes" });
  assert.deepEqual(await rowsOf(`Q1,Q2\nYour town,Do you cycle?\n${ids.slice(1)}\nUlm,Yes`), [
    { Q1: "Ulm", Q2: "Yes" },
  ]);

  const choices = await readCsv(
    "Respondent ID,Your age?,Which pets?,,,Why?\n,Response,Cat,Dog,Other,Open-Ended Response\n" +
      "101,34,Cat,,Fish,Soft\n102,51,Cat,Dog,,Loyal\n103,28,,Dog,,Fun",
  );
  assert.deepEqual(
    choices.types.map(({ name }) => name),
    ["Respondent ID", "Your age?", "Which pets?: Cat", "Which pets?: Dog", "Which pets?: Other", "Why?"],
  );
  assert.deepEqual([choices.length, codes(choices)], [3, ["HEADER_ROWS"]]);
  assert.deepEqual(await rowsOf("town,2023,,2024,\n,jobs,rate,jobs,rate\nAsh,1,2,3,4"), [
    { town: "Ash", "2023: jobs": 1, "2023: rate": 2, "2024: jobs": 3, "2024: rate": 4 },
  ]);
});

test("a first row whose numbers are withheld is data", async () => {
  for (const header of ["town,jobs,rate", ",jobs,rate"]) {
    for (const withheld of ["**,**", "x,x", "closed,pending", "not yet known,not yet known"]) {
      const frame = await readCsv(`${header}\nAsh,${withheld}\nElm,10,1.5\nOak,20,2.5\nYew,30,3.5`);
      assert.deepEqual([frame.text("jobs")[0], frame.length], [withheld.split(",")[0], 4]);
    }
  }
  for (const units of [
    "-,people,%",
    "text,count,share",
    "Place,kg,%",
    "Its name,Number of jobs,Share out of work",
  ])
    assert.equal((await readCsv(`town,jobs,rate\n${units}\nElm,10,1.5\nOak,20,2.5`)).length, 2, units);
});

test("one column stays whole when every line holds a comma", async () => {
  for (const [name, ...cells] of [
    ["review", "Slow, but kind", "Late, and cold", "Good, 5 stars"],
    ["Home address", "12 Main St, Ulm, 89073", "3 Elm Rd, Bonn, 53111"],
    ["name", "Smith,Jo", "Jones,Al", "Brown,Di"],
  ])
    assert.deepEqual((await readCsv([name, ...cells].join("\n"))).column(name), cells);
  assert.deepEqual(await rowsOf("sales\ncity, sold\nUlm, 3\nRome, 4"), [
    { city: "Ulm", sold: 3 },
    { city: "Rome", sold: 4 },
  ]);
});

test("a last row that only looks like a note is data", async () => {
  for (const text of [
    "city,sold\nUlm,3\nRome,4\nParis,",
    "city,sold\nUlm,3\nRome,4\n\nParis,**",
    "subject,spam\nLunch at noon today,0\nWin a new car,1\nRe: the meeting on Monday,",
    "review\nFine\nSlow\nNote: it was all very cold",
  ])
    assert.equal((await readCsv(text)).length, 3, text);
});

test("row names get a column of their own", async () => {
  for (const names of [
    ["Ash", "Elm"],
    [1, 2],
  ]) {
    const frame = await readCsv(`"x","y"\n"${names[0]}",1.5,2\n"${names[1]}",3,4`);
    assert.deepEqual(
      [...frame],
      [
        { f0: names[0], x: 1.5, y: 2 },
        { f0: names[1], x: 3, y: 4 },
      ],
    );
    assert.deepEqual(codes(frame), ["COLUMN_RENAMED"]);
  }
  await assert.rejects(readCsv("name,town\nSmith, Jo,Ulm\nJones, Al,Rome"), /line 2.*in quotes/);
});

test("rows may leave off their last empty cells", async () => {
  const frame = await readCsv("city,sold,note,by\nUlm,3\nRome,4,late\nBonn\nParis,5,ok,Al\nOslo,6");
  assert.deepEqual(
    [frame.text("sold"), frame.text("by")],
    [
      ["3", "4", "", "5", "6"],
      ["", "", "", "Al", ""],
    ],
  );
  assert.deepEqual(codes(frame), ["SHORT_ROWS"]);
});

test("quotes after a backslash are read with escape, which the refusal names", async () => {
  const text = String.raw`n,note
1,"the \"red\" one"
2,"C:\data\\"
3,a\,b
4,"\", ""x"""
5,two\
lines
6,end`;
  await assert.rejects(readCsv(text), {
    code: "INVALID_DATA",
    option: "escape",
    message: /line 2.*"escape"/,
  });
  for (const source of [text, ReadableStream.from([...text])]) {
    const frame = await readCsv(source, { escape: "\\" });
    assert.deepEqual(frame.text("note"), [
      'the "red" one',
      "C:\\data\\",
      "a,b",
      '", "x"',
      "two\nlines",
      "end",
    ]);
    assert.equal(frame.line(-1), 8);
  }
});
