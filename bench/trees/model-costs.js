// What a trained model costs the page or the server that uses it.

import { loadModel } from "coppice";
import { toRows } from "../data.js";
import { bestOf, time } from "../measure.js";

const PREDICTED_ROWS = 500;
const EXPLAINED_ROWS = 10;

/**
 * @param {import("coppice").TreeModel} model
 * @param {Pick<import("./problem.js").Problem, "test">} problem its tables must be columns
 */
export async function modelCosts(model, { test }) {
  const file = model.save();
  const rows = toRows(/** @type {import("./problem.js").Columns} */ (test)).slice(0, PREDICTED_ROWS);
  const explained = rows.slice(0, EXPLAINED_ROWS);
  const { load, predict, explain } = await bestOf({
    load: () => time(async () => void (await loadModel(file))),
    predict: () => time(() => void rows.map((row) => model.predict(row))),
    explain: () => time(() => void explained.map((row) => model.explain(row))),
  });
  return {
    bytes: file.length,
    loadSeconds: load.seconds,
    rowSeconds: predict.seconds / rows.length,
    explainSeconds: explain.seconds / explained.length,
  };
}
