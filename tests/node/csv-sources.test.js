import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import fc from "fast-check";
import { inChunks } from "../support/frames.js";

const TEXT = 'name,note\r\nZoë,"5 €,\r\n""cheap"""\r\nAl,ok\r\n';
const ROWS = [
  { name: "Zoë", note: '5 €,\n"cheap"' },
  { name: "Al", note: "ok" },
];
const rowsOf = async (source, options) => [...(await readCsv(source, options))];
const WEATHER = new URL("../../node_modules/vega-datasets/data/weather.csv", import.meta.url);

test("every kind of source gives the same table, however it is cut", async () => {
  const bytes = new TextEncoder().encode(`\uFEFF${TEXT}`);
  for (const source of [
    TEXT,
    bytes,
    bytes.buffer,
    new Blob([bytes]),
    new Response(bytes),
    inChunks(bytes, 1),
  ]) {
    assert.deepEqual(await rowsOf(source), ROWS);
  }
});

test("quoted cells survive the cuts of a long stream", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'aé€😀,;"\n ') }).map((text) => `<${text}>`);
  const [rows] = fc.sample(fc.array(fc.tuple(cell, cell), { minLength: 9000, maxLength: 9000 }), { seed: 1 });
  const text = [["a", "b"], ...rows]
    .map((row) => row.map((one) => `"${one.replaceAll('"', '""')}"`))
    .join("\r\n");
  for (const size of [37, 70_001]) {
    assert.deepEqual(
      await rowsOf(inChunks(Buffer.from(text), size)),
      rows.map(([a, b]) => ({ a, b })),
    );
  }
});

test("other encodings are read when named, and otherwise refused by the option's name", async () => {
  const files = [
    ["windows-1252", Buffer.from(TEXT.replace("€", "\x80"), "latin1")],
    ["utf-16le", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ];
  for (const [encoding, bytes] of files) {
    assert.deepEqual(await rowsOf(bytes, { encoding }), ROWS);
    await assert.rejects(readCsv(bytes), { code: "INVALID_DATA", message: /"encoding"/ });
  }
  await assert.rejects(readCsv(Buffer.from("a,b\n1,2", "utf16le")), /"encoding"/);
});

test("a real file is read from its URL", async () => {
  const frame = await readCsv(WEATHER);
  const lines = readFileSync(WEATHER, "utf8").trim().split("\n").slice(1);
  assert.equal(
    frame.types.map(({ type }) => type).join(),
    "category,date,number,number,number,number,category",
  );
  assert.deepEqual(
    frame.column("wind"),
    Float64Array.from(lines, (line) => line.split(",")[5]),
  );
  assert.deepEqual(
    frame.column("date"),
    lines.map((line) => new Date(line.split(",")[1])),
  );
  assert.deepEqual(frame.warnings, []);
});

test("a source that fails says why", async () => {
  const refused = (source, message) => assert.rejects(readCsv(source), { code: "INVALID_DATA", message });
  await refused(new Response("gone", { status: 404 }), /404/);
  await refused(new URL("absent.csv", import.meta.url), /absent\.csv/);
  await refused(
    new ReadableStream({ pull: (controller) => controller.error(new Error("cut off")) }),
    /cut off/,
  );
  await refused(42, /readCsv takes/);
});

test("progress ends at the file's size", async () => {
  const seen = [];
  await readCsv(TEXT, { onProgress: ({ phase, done, total }) => seen.push([phase, done, total]) });
  assert.deepEqual(seen.at(-1), ["reading", TEXT.length, TEXT.length]);
});

test("an abort ends a long read, and cancels a stalled stream", async () => {
  let cancelled = false;
  const stalled = new ReadableStream({ cancel: () => (cancelled = true) });
  for (const source of [stalled, `a,b\n${"1,x\n".repeat(5e6)}`]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("enough")), 5);
    await assert.rejects(readCsv(source, { signal: controller.signal }), /enough/);
  }
  assert.ok(cancelled);
});

test("a frame gives rows, columns and subsets", async () => {
  const frame = await readCsv("n,word\n1,a\n,b\n3,");
  assert.deepEqual(
    [...frame.take([2, 2, 1])],
    [{ n: 3, word: null }, frame.at(-1), { n: Number.NaN, word: "b" }],
  );
  assert.deepEqual(frame.take([0]).types, frame.types);
  assert.throws(() => frame.column("wrod"), /mean "word"/);
  assert.throws(() => frame.take([3]), /no row 3/);
});

test("a frame keeps its cells as they were written, and each row's line", async () => {
  const cells = ["401.10", " 7", "NA", "", "-0", "007.5", "0.30000000000000004", "70000", "123456789012.5"];
  const frame = await readCsv(
    `title\n\nx,note\n${cells.map((cell, i) => `${cell},"a${i % 2 ? "\n" : ""}"`).join("\n")}`,
  );
  assert.deepEqual([frame.types[0].type, frame.text("x")], ["number", cells]);
  assert.deepEqual(
    cells.map((_, row) => frame.line(row)),
    [4, 5, 7, 8, 10, 11, 13, 14, 16],
  );
  const taken = frame.take([3, 5, 0]).take([2, 1]);
  assert.deepEqual([taken.text("x"), taken.line(1)], [["401.10", "007.5"], 11]);
});

test("a column with very many different texts keeps them all", async () => {
  const cells = Array.from({ length: 70_000 }, (_, i) => `né-${i % 69_000}`);
  const frame = await readCsv(`x\n${cells.join("\n")}`);
  assert.deepEqual([frame.text("x"), frame.column("x")], [cells, cells]);
});
