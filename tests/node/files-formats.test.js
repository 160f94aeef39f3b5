import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { readTable } from "coppice/files";
import { assertRefused, contentOf, inChunks } from "../support/frames.js";
import { fixture, rowsXml, workbook, zip } from "../support/workbooks.js";

const PARQUET = ["none", "snappy", "gzip", "zstd", "brotli", "lz4"].map((codec) => `orders-${codec}.parquet`);
const ONE_OF_EACH = ["orders.csv", "orders.jsonl", "orders.xlsx", "orders-snappy.parquet"];
const train = (frame) => trainBoostedTrees(frame, { target: "price", rounds: 5, threads: 1, seed: 1 });
const csv = await readCsv(fixture("orders.csv"));
const model = await train(csv);

test("the table that every format holds has a column of each kind", () => {
  const types = "category,category,category,number,number,category,date,date,time";
  assert.equal(csv.types.map(({ type }) => type).join(), types);
  assert.equal(csv.at(1).order, "900719925474099308");
});

for (const name of ["orders.csv", "orders.jsonl", "orders.xlsx", "orders-1904.xlsx", ...PARQUET]) {
  test(`${name} gives the same frame and the same model as the CSV file`, async () => {
    const frame = await readTable(fixture(name));
    assert.deepEqual(contentOf(frame), contentOf(csv));
    assert.deepEqual((await train(frame)).save(), model.save());
    const scored = await readTable(fixture(name), { like: model });
    assert.deepEqual(model.predictBatch(scored), model.predictBatch(csv));
  });
}

test("every format comes from every kind of source, and its progress rises to the file's size", async () => {
  for (const name of ONE_OF_EACH) {
    const bytes = fixture(name);
    const offset = Buffer.concat([Buffer.of(0), bytes]).subarray(1);
    const url = new URL(`../fixtures/files/${name}`, import.meta.url);
    for (const source of [
      offset,
      new Uint8Array(bytes).buffer,
      new Blob([bytes]),
      new Response(bytes),
      url,
      inChunks(bytes, 3),
    ]) {
      let last;
      const frame = await readTable(source, { onProgress: (progress) => (last = progress) });
      assert.deepEqual(contentOf(frame), contentOf(csv), name);
      assert.deepEqual([last.phase, last.done, last.total], ["reading", bytes.length, bytes.length]);
    }
    assert.deepEqual(bytes, fixture(name));
  }
});

test("the options for types apply to every format", async () => {
  for (const name of ONE_OF_EACH) {
    const frame = await readTable(fixture(name), { types: { postcode: "number" }, missing: ["Köln"] });
    assert.deepEqual(new Set(frame.column("postcode")), new Set([2134, 10001, 501]));
    assert.deepEqual(
      frame.column("city"),
      csv.column("city").map((city) => (city === "Köln" ? null : city)),
    );
    await assertRefused(
      readTable(fixture(name), { types: { prize: "number" } }),
      /mean "price"/,
      "INVALID_OPTION",
    );
  }
});

test("an abort ends the reading of each format, and cancels a stalled stream", async () => {
  const long = [workbook(rowsXml([["a", "b"]]) + rowsXml([[1, 2]]).repeat(50_000)), '{"a":1}\n'.repeat(1e6)];
  let cancels = 0;
  const stalled = ONE_OF_EACH.map(
    (name) =>
      new ReadableStream({
        start: (controller) => controller.enqueue(fixture(name).subarray(0, 1500)),
        cancel: () => cancels++,
      }),
  );
  for (const source of [...long, ...stalled]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("enough")), 5);
    await assert.rejects(readTable(source, { signal: controller.signal }), /enough/);
  }
  assert.equal(cancels, stalled.length);
});

test("a stream that is refused is cancelled", async () => {
  let cancelled = false;
  const pull = (controller) => controller.enqueue(gzipSync("a"));
  await assertRefused(readTable(new ReadableStream({ pull, cancel: () => (cancelled = true) })), /gzip/);
  assert.ok(cancelled);
});

test("readCsv names readTable for the other formats", async () => {
  for (const name of ONE_OF_EACH.slice(1)) await assertRefused(readCsv(fixture(name)), /readTable/);
  assert.deepEqual([...(await readTable("PAR1,[id]\n1,2"))], [{ PAR1: 1, "[id]": 2 }]);
  assert.deepEqual([...(await readTable("[id],{b}\n1,2"))], [{ "[id]": 1, "{b}": 2 }]);
});

test("a format that is not read is named", async () => {
  for (const read of [readTable, readCsv]) {
    await assertRefused(read(fixture("old.xls")), /old Excel format \(\.xls\)/);
    await assertRefused(read(fixture("password.xlsx")), /password/);
    await assertRefused(read(fixture("open-document.ods")), /\.ods/);
    await assertRefused(read(gzipSync(fixture("orders.csv"))), /gzip/);
  }
  await assertRefused(readTable(zip({ "orders.csv": "a\n1" })), /ZIP archive, but no \.xlsx/);
  await assertRefused(readTable(String(fixture("orders.xlsx"))), /Pass its bytes/);
  await assertRefused(readTable("a\n1", { sheet: "Orders" }), /not one/, "INVALID_OPTION");
});

test("a file that is cut off is refused", async () => {
  for (const name of ONE_OF_EACH.slice(1))
    await assertRefused(readTable(fixture(name).subarray(0, -30)), /cut off/);
});
