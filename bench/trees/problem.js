// One prediction task, in the form that coppice takes and in the form that the peers take.

/** @typedef {import("../../tests/support/reference.js").Columns} Columns */
/** @typedef {import("../../tests/support/reference.js").Csr} Csr */
/** @typedef {{ format: "dense", values: Float32Array | Float64Array, shape: [number, number] }} Dense */

/**
 * @typedef {object} Problem
 * @property {Columns | Dense | Csr} train without the target
 * @property {Columns | Dense | Csr} test
 * @property {Float64Array} target classes count from 0
 * @property {Float64Array} testTarget
 * @property {number} classes 0 for regression
 */

/** @param {ArrayLike<number | string | null>} cells */
const levelsOf = (cells) => [...new Set(Array.from(cells))].filter((cell) => cell !== null).sort();

/**
 * @param {ArrayLike<number | string | null>} cells
 * @param {unknown[]} levels
 */
function encode(cells, levels) {
  const codes = new Map(levels.map((level, code) => [level, code]));
  return Float64Array.from(cells, (cell) => codes.get(cell) ?? Number.NaN);
}

/**
 * A target of text, or of two values, is classified.
 * @param {{ train: Columns, test: Columns, target: string }} split
 * @returns {Problem}
 */
export function fromColumns(split) {
  const { [split.target]: target, ...train } = split.train;
  const { [split.target]: testTarget, ...test } = split.test;
  const levels = levelsOf(target);
  if (!Array.isArray(target) && !Array.isArray(testTarget) && levels.length > 2) {
    return { train, test, target, testTarget, classes: 0 };
  }
  return {
    train,
    test,
    target: encode(target, levels),
    testTarget: encode(testTarget, levels),
    classes: levels.length,
  };
}

/**
 * @param {Record<"train" | "test", { table: Dense | Csr, target: Float64Array }>} split with two classes
 * @returns {Problem}
 */
export const fromMatrices = ({ train, test }) => ({
  train: train.table,
  test: test.table,
  target: train.target,
  testTarget: test.target,
  classes: 2,
});

/**
 * The tables as matrices. Text becomes codes of the training levels, and `categorical` lists those columns.
 * @param {Problem} problem
 */
export function toMatrices({ train, test }) {
  if (typeof train.format === "string") return { train, test, categorical: [] };
  const levels = Object.values(train).map((cells) => (Array.isArray(cells) ? levelsOf(cells) : undefined));
  /** @param {object} table */
  const toDense = (table) => {
    const columns = Object.values(table).map((cells, at) => (levels[at] ? encode(cells, levels[at]) : cells));
    const [height, width] = [columns[0].length, columns.length];
    const values = new Float64Array(height * width);
    for (let at = 0; at < values.length; at++) values[at] = columns[at % width][Math.floor(at / width)];
    return { format: "dense", values, shape: [height, width] };
  };
  return {
    train: toDense(train),
    test: toDense(test),
    categorical: levels.flatMap((some, at) => (some ? [at] : [])),
  };
}

/**
 * RMSE or log loss on the test rows. Every library is scored here, so all are scored alike.
 * @param {Problem} problem
 * @param {ArrayLike<number>} predictions values, or a probability for each row and class
 */
export function testLoss({ testTarget, classes }, predictions) {
  if (predictions.length !== testTarget.length * Math.max(classes, 1)) {
    throw new Error(
      `${predictions.length} predictions for ${testTarget.length} rows and ${classes} classes.`,
    );
  }
  let sum = 0;
  for (const [row, actual] of testTarget.entries()) {
    if (classes === 0) sum += (predictions[row] - actual) ** 2;
    else sum -= Math.log(Math.max(predictions[row * classes + actual], 1e-15));
  }
  const mean = sum / testTarget.length;
  return classes === 0 ? Math.sqrt(mean) : mean;
}
