// A tree model's outputs in the layout that XGBoost and LightGBM give theirs.

import { assertClose } from "./assert-close.js";

/** Rows of codes and numbers as a matrix. `null` is missing. */
export const denseOf = (rows) => ({
  format: "dense",
  values: Float64Array.from(rows.flat(), (cell) => cell ?? Number.NaN),
  shape: [rows.length, rows[0].length],
});

/** A row of codes as a row of the model's labels. */
export const labelled = (model, row) =>
  row.map((cell, index) => {
    const { categories } = model.features[index];
    return categories ? (categories[cell] ?? null) : cell;
  });

/** What the libraries' `predict` gives: for two classes, the probability of the second alone. */
export function libraryPredictions(model, table) {
  if (!model.classes) return model.predictBatch(table);
  const probabilities = model.predictBatch(table, { output: "probability" });
  const margins = model.predictBatch(table, { output: "margin" });
  return probabilities.length > margins.length ? probabilities.filter((_, i) => i % 2 === 1) : probabilities;
}

/** For each output, the effect of each feature and then the baseline. */
export const libraryShap = (model, row) =>
  model.margins(row).map((_, output) => {
    const { baseline, contributions } = model.explain(row, { output });
    return [...contributions.map(({ effect }) => effect), baseline];
  });

/** A model gives a library's `margin` and `prediction` for `rows`, and its `shap` for the first few. */
export function assertMatchesLibrary(model, rows, expected, tolerance = 1e-5) {
  assertClose(model.predictBatch(rows, { output: "margin" }), expected.margin, tolerance, "margin");
  assertClose(
    rows.map((row) => model.margins(row)),
    expected.margin,
    tolerance,
    "row's margin",
  );
  assertClose(libraryPredictions(model, rows), expected.prediction, tolerance, "prediction");
  const shap = expected.shap.map((_, row) => libraryShap(model, rows[row]));
  assertClose(shap, expected.shap, 1e-4, "SHAP value");
}
