// Exported SQL reads a cell as the model does, or stops. It never gives another answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { trainBoostedTrees } from "coppice";
import { exportSql } from "coppice/interop";
import { assertSqlAgrees, forEachDatabase, TOLERANCE } from "../support/exports/agree.js";
import { anyNumber, anyText, spellingModels } from "../support/exports/spellings.js";
import { tableOf } from "../support/exports/table.js";
import { generate, SHARP } from "../support/tables.js";

const models = (await spellingModels()).filter(({ name }) => name !== "text");
const modelOf = (name) => models.find((one) => one.name === name).model;

const moments = generate(400, (random) => new Date(Math.floor((random() * 4 - 1) * 1e12)));
const calendar = await trainBoostedTrees(
  generate(4000, (random, row) => ({ x: new Date(+moments[row % 400] + row * 1e8), y: random() })),
  { ...SHARP, rounds: 10 },
);

/** Where a query stops at a cell, in each dialect. */
const STOP =
  /(?:json_extract\('\{\}', |CAST\((?:error\()?)'Column "x": "' \|\| text0 \|\| '[^']*'(?:\)? AS \w+)?\)/g;

/** One query tells which rows would stop it: those whose prediction changes with a value that stands in for the stop. */
async function predictionsOrStops(database, model) {
  const sql = await exportSql(model, { dialect: database.dialect, table: "cases" });
  const union = ["-1e13", "1e13", "CAST(NULL AS REAL)"].map(
    (value) => `SELECT * FROM (${sql.replace(STOP, value)}) AS one`,
  );
  const results = (await database.query(union.join(" UNION ALL "))).sort((a, b) => a.id - b.id);
  return Array.from({ length: results.length / 3 }, (_, row) => {
    const answers = new Set(results.slice(3 * row, 3 * row + 3).map(({ prediction }) => prediction));
    return answers.size === 1 ? [...answers][0] : "stopped";
  });
}

function predictionOrRefusal(model, row) {
  try {
    return model.predict(row);
  } catch {
    return "refused";
  }
}

forEachDatabase((database) => {
  const { dialect } = database;
  async function check(model, cells, type) {
    const table = tableOf(
      cells.map((x) => ({ x })),
      { x: type },
    );
    await database.load(table);
    await assertSqlAgrees(
      database,
      model,
      table,
      cells.map((x) => ({ x })),
    );
  }

  for (const [seed, { name, model, own }] of models.entries()) {
    test(`a cell in any spelling gets the answer of a model of ${name}, or stops the query`, async () => {
      for (const make of [anyText, anyNumber]) {
        // PostgreSQL stops at an impossible date by itself, such as one whose month comes first.
        const rows = generate(
          make === anyText ? 300 : 40,
          (random, id) => ({ id, x: make(random, own) }),
          seed,
        ).filter(({ x }) => dialect !== "postgres" || !/2023-02-29|^\s*\d+\/(1[3-9]|[23]\d)\//.test(x));
        await database.load(tableOf(rows));
        const answers = await predictionsOrStops(database, model);
        assert.ok(answers.filter(Number.isFinite).length > rows.length / 20, "some cells are read");
        for (const [index, answer] of answers.entries()) {
          const expected = predictionOrRefusal(model, rows[index]);
          const message = `${JSON.stringify(rows[index].x)} gives ${answer} and not ${expected}`;
          assert.ok(answer === "stopped" || Math.abs(answer - expected) <= TOLERANCE, message);
        }
      }
    });
  }

  test("numbers and levels are read from columns of any type", async () => {
    for (const model of [modelOf("numbers with a decimal comma"), modelOf("levels that are numbers")]) {
      await check(model, [1, 7, 1234, null], "integer");
      await check(model, [1.5, 1.234, 12, null], "decimal");
      await check(model, [true, false, null], "boolean");
    }
    await check(modelOf("booleans"), [true, false, null], "boolean");
    await check(modelOf("booleans"), ["true", "FALSE", "Wahr", ""], "text");
    await check(modelOf("plain numbers"), ["12.5", " 1e3", "-.5", "", "NA"], "text");
    await check(modelOf("numbers with a decimal comma"), ["1200,5", "-7", "1.234,50", "2.500"], "text");
    await check(
      modelOf("dollars with a few words"),
      ["$1,234.50", "-$7.00", "$-20.10", "900", "POA"],
      "text",
    );
    await check(modelOf("per cents and bounds"), ["12%", "80 %", "0.5"], "text");
  });

  test("dates have the model's parts, whatever their type and the session's zone", async () => {
    const parts = Array.from({ length: calendar.treeCount }, (_, index) =>
      calendar.tree(index).nodes.map(({ part }) => part),
    );
    assert.equal(new Set(parts.flat().filter(Boolean)).size, 6);
    const texts = [...moments.map((moment) => moment.toISOString()), "2024-02-29T23:59:59.999Z"];
    await check(calendar, [...moments, null], "timestamptz");
    await check(
      calendar,
      texts.map((text) => text.slice(0, -1)),
      "timestamp",
    );
    await check(
      calendar,
      texts.map((text) => text.slice(0, 10)),
      "date",
    );
    await check(
      calendar,
      texts.map((text, at) => text.replace("Z", ["-09:30", "+1300", "-00:45"][at % 3])),
      "text",
    );
    await check(
      calendar,
      moments.map(Number).filter((time) => Math.abs(time) > 1e10),
      "double",
    );
    await check(
      modelOf("days written day first"),
      ["03/04/1999", "3/4/99", "1.12.2024 17:05", "2001/4/3"],
      "text",
    );
    await check(modelOf("days"), [19_990_101, 20_240_229], "integer");
    await check(
      modelOf("times of day"),
      texts.map((text) => text.slice(11, 23)),
      "time",
    );
  });

  test("a cell that SQL cannot read stops the query, which names the column and the cell", async () => {
    for (const [name, cell] of [
      ["plain numbers", "12,5"],
      ["days", "3 May 2024"],
      ["times of day", "5 pm"],
    ]) {
      await database.load(tableOf([{ x: cell }]));
      const sql = await exportSql(modelOf(name), { dialect, table: "cases" });
      await assert.rejects(database.query(sql), new RegExp(`Column "x": "${cell}" is not`));
    }
  });
});
