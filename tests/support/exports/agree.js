// Compares an exported model's answers with the model's own.

import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { exportJavaScript, exportSql } from "coppice/interop";
import { duckdb } from "./duckdb.js";
import { postgres } from "./postgres.js";
import { sqlite } from "./sqlite.js";

export const TOLERANCE = 1e-9;

/** Declares `tests(database)` for each database. Its `load` and `query` work while those tests run. */
export function forEachDatabase(tests) {
  for (const { dialect, needs, open } of [sqlite, postgres, duckdb]) {
    describe(dialect, needs, () => {
      const database = { dialect };
      before(async () => Object.assign(database, await open()));
      after(() => database.close?.());
      tests(database);
    });
  }
}

/** For each row: the prediction, and then the probabilities or further outputs. */
const answersOf = (predictor, rows) =>
  rows.map((row) => [predictor.predict(row), predictor.classes ? predictor.probabilities(row) : []].flat());

function assertAnswers(answers, model, rows) {
  assert.equal(answers.length, rows.length);
  for (const [index, expected] of answersOf(model, rows).entries()) {
    const got = answers[index];
    // SQLite's booleans are 0 and 1.
    const isNear = (value, at) =>
      got[at] === value ||
      (typeof value !== "string" && got[at] !== null && Math.abs(got[at] - value) <= TOLERANCE);
    if (got.length !== expected.length || !expected.every(isNear))
      assert.fail(`Row ${index}, ${JSON.stringify(rows[index])}, gives ${got} and not ${expected}.`);
  }
}

export const importText = (text) =>
  import(`data:text/javascript;base64,${Buffer.from(text).toString("base64")}`);

export async function assertJavaScriptAgrees(model, rows) {
  const module = await importText(await exportJavaScript(model));
  assertAnswers(answersOf({ ...module, classes: model.classes }, rows), model, rows);
  return module;
}

/**
 * `table` must be loaded, and hold `rows`. A long one needs a rising column `position`, since a database may keep
 * its rows in any order. Resolves with the query's rows.
 */
export async function assertSqlAgrees(database, model, table, rows, options) {
  const sql = await exportSql(model, { dialect: database.dialect, table: table.name, ...options });
  const results = (await database.query(sql)).sort((a, b) => a.position - b.position || 0);
  const own = new Set(table.columns.map(([name]) => name));
  const added = Object.keys(results[0]).filter((name) => !own.has(name));
  assertAnswers(
    results.map((result) => added.map((name) => result[name])),
    model,
    rows,
  );
  return results;
}
