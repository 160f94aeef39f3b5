import assert from "node:assert/strict";
import { test } from "node:test";
import { readTable } from "coppice/files";
import { codes, contentOf } from "../support/frames.js";
import { fixture } from "../support/workbooks.js";

const textsOf = (frame) => Object.fromEntries(frame.types.map(({ name }) => [name, frame.text(name)]));

test("each logical type gives its exact value", async () => {
  const frame = await readTable(fixture("types.parquet"));
  const amounts = ["-1.23", "", "19.99"];
  const moments = ["1969-12-31T23:59:59", "", "2024-03-05T09:10:00"];
  const times = ["17:05:00", "", "00:00:01.500"];
  assert.deepEqual(textsOf(frame), {
    unsigned: ["18446744073709551615", "", "5"],
    unsigned32: ["4294967295", "", "5"],
    single: ["0.1", "", "1234.567"],
    half: ["0.5", "", "-2"],
    ...{ decimal5: amounts, decimal15: amounts, decimal30: amounts },
    key: ["10000000000000000000000001", "", "10000000000000000000000002"],
    ...{ at_s: moments, at_ms: moments, at_us: moments, at_ns: moments, time_ms: times, time_ns: times },
    level: ["b", "", "a"],
    uuid: ["00000000-0000-0000-0000-00000000000a", "", "00000000-0000-0000-0000-00000000000b"],
    row: ["1", "2", "3"],
  });
  assert.deepEqual(frame.at(0).at_ns, new Date(-1000));
  assert.equal(frame.warnings.find(({ code }) => code === "BINARY_COLUMN").column, "picture");
});

test("structs and lists become the same columns as in JSON, and a row of nulls is skipped", async () => {
  const [parquet, json] = await Promise.all(
    ["nested.parquet", "nested.jsonl"].map((name) => readTable(fixture(name))),
  );
  assert.deepEqual(textsOf(parquet), {
    id: ["1", "2", "4"],
    "user.age": ["", "30", ""],
    "user.home.city": ["", "Ulm", "Rome"],
    tags: ['["a","b","c"]', "", '["c"]'],
    "items.sku": ['["x","y"]', "", '["z"]'],
    "items.n": ["[1,2]", "", "[3]"],
  });
  assert.deepEqual(contentOf(json), contentOf(parquet));
  assert.deepEqual(json.warnings, parquet.warnings);
  assert.deepEqual([parquet.line(2), json.line(2)], [4, 4]);
  assert.deepEqual(codes(parquet), ["LIST_COLUMN", "LIST_COLUMN", "LIST_COLUMN", "BLANK_ROWS"]);
});

test("pandas' index comes first unless it only numbers the rows, and its times keep their zone's clock", async () => {
  const read = async (name) => Object.entries(textsOf(await readTable(fixture(`pandas-${name}.parquet`))));
  const x = ["x", ["1", "2", "3", "4"]];
  assert.deepEqual(await read("filtered"), [["x", ["4", "1", "2"]]]);
  assert.deepEqual(await read("range"), [["id", ["10", "12", "14", "16"]], x]);
  const clocks = ["00:00:00+01", "01:00:00+01", "03:00:00+02", "04:00:00+02"];
  assert.deepEqual(await read("times"), [["at", clocks.map((clock) => `2024-03-31T${clock}:00`)], x]);
});

test("a run that claims two billion values fills only its page", async () => {
  const bytes = fixture("orders-none.parquet");
  // The postcodes' indices are two bits wide, and follow the levels that say all forty are there.
  const levels = Buffer.of(40 << 1, 1, 2);
  const run = bytes.indexOf(levels, bytes.indexOf("00501")) + levels.length;
  bytes.set([0xfe, 0xff, 0xff, 0xff, 0x0f, 1], run);
  const postcodes = (await readTable(bytes)).text("postcode");
  assert.deepEqual([postcodes.length, new Set(postcodes).size], [40, 1]);
});
