import assert from "node:assert/strict";
import { test } from "node:test";
import { readTable } from "coppice/files";
import fc from "fast-check";
import { assertRefused, codes, inChunks } from "../support/frames.js";

const ROWS = [
  { city: "Köln", price: 1.234 },
  { city: 'a "}], b\\', price: -2 },
];
const json = JSON.stringify;
const ARRAYS = ROWS.map(Object.values);
const NAMES = Object.keys(ROWS[0]);
const byColumn = (form) =>
  Object.fromEntries(NAMES.map((name) => [name, form(ROWS.map((row) => row[name]))]));

const SAVED_AS = {
  "an array": [json(ROWS)],
  "an indented array after a byte order mark": [`\uFEFF\n${json(ROWS, null, 2)}\n`],
  "lines, some blank": [`${json(ROWS[0])}\r\n\r\n${json(ROWS[1])}\r\n`],
  "indented objects in a row": [ROWS.map((row) => json(row, null, 2)).join("\n")],
  "a comment and a Markdown fence": [`// exported [today]\n\`\`\`json\n${json(ROWS)}\n\`\`\``],
  "keys in another order": [json([ROWS[0], { price: -2, city: ROWS[1].city }])],
  "an empty object among the rows": [json([ROWS[0], {}, ROWS[1]]), "BLANK_ROWS"],
  "arrays under a title and a header": [json([["Sales"], NAMES, ...ARRAYS]), "TITLE_ROWS"],
  "a line for each array": [[NAMES, ...ARRAYS].map((row) => json(row)).join("\n")],
  "an API's answer": [json({ count: 2, data: ROWS }), "OTHER_KEYS"],
  "arrays by column": [json(byColumn((cells) => cells))],
  "pandas' default": [json(byColumn((cells) => ({ ...cells })))],
  "pandas' index form": [json({ ...ROWS })],
  "pandas' split form": [json({ columns: NAMES, index: [0, 1], data: ARRAYS })],
};

for (const [name, [text, ...warned]] of Object.entries(SAVED_AS)) {
  test(`the same table comes from ${name}`, async () => {
    const frame = await readTable(text);
    assert.deepEqual([[...frame], codes(frame)], [ROWS, warned]);
  });
}

test("long integers keep their digits, keys their order, and Python's NaN is missing", async () => {
  const frame = await readTable(
    '{"id": 9007199254740993, "2020": NaN, "note": "NaN 9007199254740993 \\"1\\": x", "x": 0.12345678901234567}\n' +
      '{"id": 7, "2020" : -Infinity, "note": "b", "x": 12345678901234567890.5}',
  );
  assert.deepEqual(
    frame.types.map(({ name }) => [name, [...frame.column(name)]]),
    [
      ["id", ["9007199254740993", "7"]],
      ["2020", [Number.NaN, -Infinity]],
      ["note", ['NaN 9007199254740993 "1": x', "b"]],
      ["x", [Number("0.12345678901234567"), Number("12345678901234567890.5")]],
    ],
  );
});

test("one object is one row, and a key may first appear late", async () => {
  assert.deepEqual([...(await readTable('{"a": 1, "__proto__": {"b": 2}}'))], [{ a: 1, "__proto__.b": 2 }]);
  const frame = await readTable(`${'{"a":1}\n'.repeat(20_000)}{"b":2}`);
  assert.deepEqual(
    [frame.at(0), frame.at(-1), frame.line(-1)],
    [{ a: 1, b: Number.NaN }, { a: Number.NaN, b: 2 }, 20_001],
  );
});

test("any text survives the cuts of a stream", async () => {
  const unit = fc.constantFrom(...'a😀"\\{}[],:\n', "NaN", "1234567890123456789", '"1":');
  const notes = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 }).map((note) => `<${note}>`);
  for (const size of [1, 1000]) {
    const frame = await readTable(inChunks(Buffer.from(json(notes.map((note) => ({ note })))), size));
    assert.deepEqual(frame.text("note"), notes);
  }
});

test("JSON that is no table is refused with its line", async () => {
  await assertRefused(readTable('{"a":1}\n{"a":}\n'), /line 2 is not valid/);
  await assertRefused(readTable('{"a":1}\n{"a":2\n{"a":3}'), /line 2 is never closed/);
  await assertRefused(readTable('[{"a":1},\n{"a":2}'), /line 2.*cut off/);
  await assertRefused(readTable('[{"a":1},\n5]'), /line 2 has "5"/);
  await assertRefused(readTable('{"a":1}\n[1]'), /line 2 mixes/);
  await assertRefused(readTable("[]"), /no rows/);
});
