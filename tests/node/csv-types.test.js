import assert from "node:assert/strict";
import { test } from "node:test";
import { readCsv } from "coppice/csv";
import fc from "fast-check";

/** Reads `cells` as the column `x` of a file. */
async function read(cells, options, separator = ",") {
  const frame = await readCsv(
    [`x${separator}k`, ...cells.map((cell) => `"${cell}"${separator}k0`)].join("\n"),
    options,
  );
  const values = Array.from(frame.column("x"), (cell) => (cell instanceof Date ? cell.toISOString() : cell));
  return {
    type: frame.types[0].type,
    values,
    warnings: frame.warnings,
    codes: frame.warnings.map(({ code }) => code),
  };
}
const valuesOf = async (...given) => (await read(...given)).values;

test("numbers are read as spreadsheets write them", async () => {
  assert.deepEqual(
    await valuesOf(["1,234.50", "(3)", " 7 ", "4-", "−2", "1.2E+03", ".5", "+6", "1'000", "１２", "-inf"]),
    [1234.5, -3, 7, -4, -2, 1200, 0.5, 6, 1000, 12, -Infinity],
  );
  assert.deepEqual(
    await valuesOf(["1.234,50", "1.234", "1\u00A0234,5", "2,5E-01"]),
    [1234.5, 1234, 1234.5, 0.25],
  );
  assert.deepEqual(await valuesOf(["$5", "-$1,200.00", "($3.50)", "$ (4)", "$-"]), [
    5,
    -1200,
    -3.5,
    -4,
    Number.NaN,
  ]);
  assert.deepEqual(await valuesOf(["5,50 €", "1.200 €"]), [5.5, 1200]);
  assert.deepEqual(await valuesOf(["12%", "1.1 %"]), [0.12, 0.011]);
  assert.deepEqual(await valuesOf(["5 kg", "7.5 kg"]), [5, 7.5]);
  assert.equal((await read(["1 May", "2 May"])).type, "category");
  assert.equal((await read(["$5", "€5", "£5"])).type, "category");
});

test("every float64 comes back exactly, and as its own text in a category", async () => {
  const written = fc.oneof(
    fc.double({ noNaN: true }).map(String),
    fc.tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(12)).map(([x, n]) => x.toFixed(n)),
  );
  const property = fc.asyncProperty(fc.array(written, { minLength: 1 }), async (cells) => {
    assert.deepEqual(await valuesOf(cells, { types: { x: "number" } }), cells.map(Number));
    assert.deepEqual(await valuesOf(cells, { types: { x: "category" } }), cells);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("1,234 follows the option, the column, the file, and then the separator", async () => {
  assert.deepEqual(await valuesOf(["1,234"], { decimal: "," }), [1.234]);
  assert.deepEqual(await valuesOf(["1,234", "0,5"]), [1.234, 0.5]);
  assert.equal((await readCsv("a;b\n1.234;0,5")).at(0).a, 1234);
  for (const [separator, value] of [
    [",", 1234],
    [";", 1.234],
  ]) {
    const { values, codes } = await read(["1,234"], {}, separator);
    assert.deepEqual([values, codes], [[value], ["DECIMAL_GUESSED"]]);
  }
  await assert.rejects(read(["1.234", "950"], {}, ";"), {
    column: "x",
    row: 0,
    message: /"1.234".*"decimal"/,
  });
  await assert.rejects(
    read(["1.5", "2.5"], { decimal: "," }),
    /"1.5" is not a number with the "decimal" mark/,
  );
});

test("codes stay categories", async () => {
  assert.deepEqual(await valuesOf(["02134", "10001"]), ["02134", "10001"]);
  assert.deepEqual(await valuesOf(["9007199254740993", "1"]), ["9007199254740993", "1"]);
  assert.deepEqual(await valuesOf(["007.5", "010"]), [7.5, 10]);
  assert.deepEqual(await valuesOf(["02134"], { types: { x: "number" } }), [2134]);
});

test("NA is missing among numbers and words, and Namibia among country codes", async () => {
  assert.deepEqual(await valuesOf(["1", "NA", "N/A", "?", "-", "", "#DIV/0!"]), [
    1,
    ...Array(6).fill(Number.NaN),
  ]);
  assert.deepEqual(await valuesOf(["DE", "NA", "FR", "N/A"]), ["DE", "NA", "FR", null]);
  assert.deepEqual(await valuesOf(["male", "NA", "None", "-"]), ["male", null, "None", "-"]);
  assert.deepEqual(await valuesOf(["male", "NA"], { missing: [] }), ["male", "NA"]);
  assert.deepEqual(await valuesOf(["1", " -999"], { missing: ["-999"] }), [1, Number.NaN]);
});

test("a stray cell is named with its column, row and value", async () => {
  const cells = ["1", "2.5", "12..5", "4"];
  const { values, warnings } = await read(cells);
  assert.deepEqual(values, [1, 2.5, Number.NaN, 4]);
  assert.deepEqual(
    warnings.map(({ code, column, row }) => [code, column, row]),
    [["STRAY_VALUES", "x", 2]],
  );
  assert.match(warnings[0].message, /"x", row 2 \(line 4\): "12\.\.5"/);
  await assert.rejects(read(cells, { types: { x: "number" } }), {
    code: "INVALID_DATA",
    column: "x",
    row: 2,
  });
});

test("a scale with a word in it is a category, with a warning", async () => {
  const { type, codes } = await read([...Array.from({ length: 90 }, (_, i) => i % 4), "5+", "5+"]);
  assert.deepEqual([type, codes], ["category", ["MIXED_COLUMN"]]);
});

test("dates are read in their usual spellings, in UTC", async () => {
  const days = "2024-01-31|2024/1/31|31.01.2024|1/31/2024|31-Jan-24|Jan 31, 2024|Wed, 31 January 2024".split(
    "|",
  );
  for (const day of days) assert.deepEqual(await valuesOf([day]), ["2024-01-31T00:00:00.000Z"], day);
  const times = [
    "2024-01-31 14:05",
    "1/31/24 2:05 PM",
    "2024-01-31T15:05:00+01:00",
    "31.01.2024 14:05:00 UTC",
  ];
  for (const time of times) assert.deepEqual(await valuesOf([time]), ["2024-01-31T14:05:00.000Z"], time);
  assert.deepEqual(
    await valuesOf(["45322", "20240131"], { types: { x: "date" } }),
    Array(2).fill("2024-01-31T00:00:00.000Z"),
  );
  assert.equal((await read(["2023-02-30", "1.2.10"])).type, "category");
});

test("dates that fit both orders are never guessed silently", async () => {
  await assert.rejects(read(["03/04/2024"]), { column: "x", row: 0, message: /"03\/04\/2024".*"dateOrder"/ });
  await assert.rejects(read(["13/04/2024", "04/13/2024", "03/04/2024"]), { row: 2 });
  assert.match((await valuesOf(["03/04/2024"], { dateOrder: "mdy" }))[0], /^2024-03-04/);
  assert.match((await valuesOf(["03/04/2024", "25/04/2024"]))[0], /^2024-04-03/);
  assert.deepEqual((await read(["03.04.2024"])).codes, ["DATE_ORDER_GUESSED"]);
});

test("levels that differ only in case or spaces are one", async () => {
  const { values, codes } = await read(["Yes", " yes", "Yes", "no"]);
  assert.deepEqual([values, codes], [["Yes", "Yes", "Yes", "no"], ["CASE_MERGED"]]);
  assert.deepEqual(await valuesOf(["Yes", "yes", "no"], { keepCase: true }), ["Yes", "yes", "no"]);
  assert.deepEqual(await valuesOf(["AA", "Aa", "aa"]), ["AA", "Aa", "aa"]);
  assert.deepEqual(await valuesOf(["TRUE", "true", "False"]), [true, true, false]);
  assert.deepEqual(await valuesOf(["WAHR", "FALSCH"]), [true, false]);
  assert.deepEqual(await valuesOf(["cafe\u0301", "caf\u00e9"]), ["café", "café"]);
});

test("wordy strings that seldom repeat are text", async () => {
  const column = (make) => Array.from({ length: 60 }, (_, i) => make(i));
  assert.equal((await read(column((i) => `the parcel number ${i} came very late`))).type, "text");
  assert.equal((await read(column((i) => `包裹第${i}号来得太晚了而且已经损坏`))).type, "text");
  assert.equal((await read(column((i) => ["New York", "San Juan"][i % 2]))).type, "category");
  assert.equal((await read(column((i) => `user${i}`))).type, "category");
});

test("wrong options are named", async () => {
  await assert.rejects(read(["1"], { sep: ";" }), { code: "INVALID_OPTION", message: /"delimiter"/ });
  await assert.rejects(read(["1"], { types: { X: "number" } }), {
    code: "INVALID_OPTION",
    message: /mean "x"/,
  });
  await assert.rejects(read(["1"], { encoding: "klingon" }), { code: "INVALID_OPTION", message: /klingon/ });
});

test("a number that marks missing cells does so with any decimals", async () => {
  const options = { missing: ["-999"] };
  assert.deepEqual(await valuesOf(["-999.0", "1.5", "-999", "-999.5"], options), [
    Number.NaN,
    1.5,
    Number.NaN,
    -999.5,
  ]);
  assert.deepEqual(await valuesOf(["-999,00", "1,50"], options, ";"), [Number.NaN, 1.5]);
});

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const daysOf = async (...given) => (await valuesOf(...given)).map((date) => date.slice(0, 10));

test("a few words among amounts are missing however common, and a bound is its number", async () => {
  for (const options of [{}, { types: { x: "number" } }]) {
    const prices = times(100, (i) => (i % 5 < 3 ? ["POA", "sold"][i % 2] : i));
    assert.deepEqual(await valuesOf(prices, options), prices.map(Number));
    const readings = times(100, (i) => (i % 5 ? i : "<5"));
    assert.deepEqual(
      await valuesOf(readings, options),
      readings.map((cell) => (cell === "<5" ? 5 : cell)),
    );
  }
  assert.equal((await read(times(90, (i) => ["<30", ">30", "NO"][i % 3]))).type, "category");
  assert.equal((await read(times(200, (i) => (i % 40 ? `${i}.5` : `V${i}.81`)))).type, "category");
});

test("one padded number does not make codes of the rest", async () => {
  assert.equal((await read([...times(500, (i) => i), "05"])).type, "number");
  assert.equal((await read([...times(500, (i) => 10_000 + i), "02134"])).type, "category");
  assert.equal((await read(times(60, (i) => `${1 + (i % 12)}`.padStart(2, "0")))).type, "category");
});

test("ticked boxes and versions are categories, and typed prices are numbers", async () => {
  for (const cells of [
    ["1", "2", "1,2", "2,3"],
    ["1,2", "2,3", "1,2,3", "1,3"],
    ["1.1", "1.10", "1.2", "2.0"],
  ]) {
    assert.deepEqual(await valuesOf(cells), cells);
  }
  assert.deepEqual(await valuesOf(["2.5", "2.50", "1.1", "1.10"]), [2.5, 2.5, 1.1, 1.1]);
  assert.deepEqual(await valuesOf(["1", "1,5", "2,5"]), [1, 1.5, 2.5]);
  assert.deepEqual(await valuesOf(["1", "1,2", "2,3"], {}, ";"), [1, 1.2, 2.3]);
});

test("times of day, zones and months of other languages are read", async () => {
  const { type, values } = await read(["17:05", "5:05:30 pm", "12:00 AM", ""]);
  assert.deepEqual([type, values], ["time", ["17:05", "17:05:30", "00:00", null]]);
  for (const cell of [
    "2024/03/05 2:15:09 PM GMT+1",
    "2024/03/05 8:15:09 AM EST",
    "Tue Mar 05 2024 14:15:09 GMT+0100 (CET)",
  ]) {
    assert.deepEqual(await valuesOf([cell]), ["2024-03-05T13:15:09.000Z"], cell);
  }
  assert.deepEqual(await daysOf(["1749-01"]), ["1749-01-01"]);
  const dates = times(12, (month) => new Date(Date.UTC(2024, month, 3)));
  for (const locale of ["de", "fr", "es", "pt", "it", "nl", "pl", "hr", "ru", "tr", "ja"]) {
    const cells = dates.map((date) =>
      date.toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" }),
    );
    assert.deepEqual(
      await valuesOf(cells),
      dates.map((date) => date.toISOString()),
      locale,
    );
  }
});

test("the first days of months show their order, and two-digit years take their shortest span", async () => {
  const monthly = times(36, (i) => `01/${1 + (i % 12)}/${2020 + Math.floor(i / 12)}`);
  assert.equal((await daysOf(monthly))[13], "2021-02-01");
  await assert.rejects(read(monthly.slice(0, 12)), { option: "dateOrder" });
  for (const years of [[1955], [1967, 1968, 1969], [1999, 2000, 2001], [1935, 1960, 1990], [2024, 2039]]) {
    const cells = years.map((year) => `5/23/${String(year).slice(2)}`);
    assert.deepEqual(
      await daysOf(cells),
      years.map((year) => `${year}-05-23`),
    );
  }
});
