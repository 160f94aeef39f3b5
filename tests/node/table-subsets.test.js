import assert from "node:assert/strict";
import { test } from "node:test";
import { CoppiceError, loadModel, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { randomStream } from "../support/random.js";
import { csvOf, generate, pick, SHARP } from "../support/tables.js";

const oneOf =
  (...cells) =>
  (rank) =>
    cells[rank % cells.length];
const number = (locale, options, scale) => (rank) => (rank * scale).toLocaleString(locale, options);
const date = (locale, options) => (rank) =>
  new Date(Date.UTC(1950 + rank, (rank * 5) % 12, 1 + (rank % 17))).toLocaleDateString(locale, {
    ...options,
    timeZone: "UTC",
  });

/** Each writes a cell for a rank from 0 to 39. */
const SPELLINGS = [
  String,
  number("en-US", {}, 312.5),
  number("de-DE", {}, 312.5),
  number("fr-FR", {}, 312.5),
  number("de-DE", {}, 0.125),
  number("en-US", {}, 0.125),
  number("en-US", { style: "currency", currency: "USD" }, 110.5),
  number("de-DE", { style: "percent" }, 0.02),
  (rank) => (rank < 3 ? "<3" : rank % 9 ? `${rank}` : "POA"),
  date("en-US"),
  date("en-GB"),
  date("de-DE"),
  date("en-US", { dateStyle: "short" }),
  date("de-DE", { dateStyle: "long" }),
  date("fr-FR", { dateStyle: "medium" }),
  (rank) => `2024-03-0${1 + (rank % 9)}T${10 + (rank % 14)}:00${rank % 2 ? "-08:00" : "+02:00"}`,
  (rank) => `${1 + (rank % 12)}:15 ${rank < 20 ? "AM" : "PM"}`,
  oneOf("401.10", "V45.81", "E11.9", "401.1", "250"),
  oneOf("WAHR", "FALSCH"),
  oneOf("TRUE", "false", "True"),
  oneOf("NA", "DE", "FR", "US"),
  oneOf("Köln", "Köln".normalize("NFD"), " ulm", "Ulm", "ULM", "Bonn"),
  oneOf("02134", "10001", "2134"),
  oneOf("1", "2", "1,2", "2,3"),
  oneOf("1.1", "1.10", "1.2"),
  oneOf("9", "10", "11", "other"),
  (rank, row) => `order ${row} came ${["late", "early", "broken"][rank % 3]} this time`,
];

/** A file that is ambiguous by itself, or whose header is, is read with `like`. */
async function readAlone(text, names, model) {
  const frame = await readCsv(text).catch((error) =>
    assert.ok(error instanceof CoppiceError && error.option, error),
  );
  return frame?.types.map(({ name }) => name).join() === names.join()
    ? frame
    : readCsv(text, { like: model });
}

test("any rows of a table get the same predictions alone, in every form", async () => {
  for (let seed = 0; seed < 2 * SPELLINGS.length; seed++) {
    const random = randomStream(seed + 1);
    const spellings = [SPELLINGS[seed % SPELLINGS.length], pick(random, SPELLINGS), pick(random, SPELLINGS)];
    const [separator, gap] = [pick(random, [",", ";", "\t"]), pick(random, ["", "N/A", "#N/A"])];
    const rows = generate(
      150,
      (draw, row) => {
        const ranks = spellings.map(() => Math.floor(draw() * 40));
        const cells = spellings.map((spell, at) => [`c${at}`, draw() < 0.05 ? gap : spell(ranks[at], row)]);
        return { ...Object.fromEntries(cells), y: ranks[0] + (ranks[1] % 5) + (ranks[2] % 3) };
      },
      seed,
    );
    const whole = await readCsv(csvOf(rows, separator));
    const model = await loadModel(
      (await trainBoostedTrees(seed % 3 ? whole : rows, { ...SHARP, rounds: 5 })).save(),
    );
    const all = model.predictBatch(whole);
    assert.ok(new Set(all).size > 1);
    for (const size of [1, 1, 2, 3, 10, 60]) {
      const picks = Array.from({ length: size }, () => Math.floor(random() * rows.length));
      const objects = picks.map((row) => rows[row]);
      const text = csvOf(objects, separator);
      const frames = [
        await readAlone(text, Object.keys(rows[0]), model),
        await readCsv(text, { like: model }),
        whole.take(picks),
      ];
      const expected = picks.map((row) => all[row]);
      for (const table of [objects, ...frames]) {
        assert.deepEqual([...model.predictBatch(table)], expected, `seed ${seed}:\n${text}`);
        assert.deepEqual(
          Array.from(table, (row) => model.predict(row)),
          expected,
          `seed ${seed}:\n${text}`,
        );
      }
    }
  }
});

/** A column `x` that cycles through `cells`, each with a target of its own. */
const cycling = (cells, more = () => ({})) =>
  generate(120, (_, row) => ({ x: cells[row % cells.length], k: "a", ...more(row), y: row % cells.length }));
const withStray = (stray) =>
  generate(120, (_, row) => {
    const x = row === 2 ? stray : row % 10 === 9 ? "" : row % 5;
    return { x, k: "a", y: typeof x === "number" ? x : 50 };
  });
const DAY_FIRST = ["03/08/2024", "09/03/2024", "13/04/2024", "01/07/2024"];

/** In each table, rows 2 and 3 alone suggest another spelling than the whole has. */
const MISLEADING = {
  "both decimal marks": [cycling(["2.5", "3.5", "2,5", "1,234", "1.1", "900.5"])],
  "a mark against the option": [cycling(["2,5", "3,5", "2.7", "1.234", "1,1", "900,5"]), { decimal: "," }],
  "a date against the option": [
    cycling(["14/04/2024", "15/04/2024", "04/25/2024", ...DAY_FIRST]),
    { dateOrder: "dmy" },
  ],
  "a date that means missing": [
    cycling(["14/04/2024", "15/04/2024", "12/31/9999", ...DAY_FIRST]),
    { missing: ["12/31/9999"] },
  ],
  "ticked boxes in another column": [
    cycling(["2.5", "700.25", "1.234", "1.125"], (row) => ({ k: ["1", "2", "1,2", "2,3"][row % 4] })),
  ],
  "a stray with a unit": [withStray("1 kg")],
  "a stray bound": [withStray("<2")],
};

for (const [name, [rows, options]] of Object.entries(MISLEADING)) {
  test(`a few training rows are read as they were, in a table with ${name}`, async () => {
    const whole = await readCsv(csvOf(rows), options);
    const model = await loadModel((await trainBoostedTrees(whole, { ...SHARP, rounds: 5 })).save());
    const expected = [...model.predictBatch(whole).subarray(2, 4)];
    for (const like of [undefined, model]) {
      const frame = await readCsv(csvOf(rows.slice(2, 4)), { like });
      assert.deepEqual([...model.predictBatch(frame)], expected);
      assert.deepEqual(
        Array.from(frame, (row) => model.predict(row)),
        expected,
      );
    }
  });
}
