// What the suites run on: generated data, data from dev dependencies, and the reference data where present.

import { readFileSync } from "node:fs";
import { randomStream } from "../tests/support/random.js";

export {
  MATCHED,
  parseSplit,
  readSparse,
  readTable,
  readText,
  readTokens,
  referenceData,
  toRows,
} from "../tests/support/reference.js";
export { randomStream };

/**
 * Bell-shaped float32 features, and a noisy two-class target with curves and interactions in all of them.
 * @param {number} rows
 * @param {number} columns
 */
export function generateDense(rows, columns, seed = 0) {
  const random = randomStream(seed);
  const values = new Float32Array(rows * columns);
  const target = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let margin = 0;
    let previous = 0;
    for (let column = 0; column < columns; column++) {
      const x = 2 * (random() + random() + random()) - 3;
      values[row * columns + column] = x;
      const effect = column % 3 === 0 ? x : column % 3 === 1 ? x * previous : Math.abs(x) - 0.8;
      margin += effect / (1 + column / 3);
      previous = x;
    }
    target[row] = +(random() * (1 + Math.exp(-margin)) < 1);
  }
  const shape = /** @type {[number, number]} */ ([rows, columns]);
  return { table: { format: /** @type {const} */ ("dense"), values, shape }, target };
}

/**
 * Small counts, `perRow` in each row, with some columns much commoner than others, and a two-class target.
 * @param {number} rows
 * @param {number} columns at least `perRow`
 * @param {number} perRow
 */
export function generateSparse(rows, columns, perRow, seed = 0) {
  const random = randomStream(seed);
  const band = Math.floor(columns / perRow);
  const indptr = Uint32Array.from({ length: rows + 1 }, (_, row) => row * perRow);
  const indices = new Uint32Array(rows * perRow);
  const values = new Float64Array(rows * perRow);
  const target = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let margin = 0;
    for (let entry = 0; entry < perRow; entry++) {
      const column = entry * band + Math.floor(random() ** 3 * band);
      indices[row * perRow + entry] = column;
      values[row * perRow + entry] = 1 + Math.floor(random() ** 2 * 4);
      margin += (2 * Math.sin(column)) / Math.sqrt(perRow);
    }
    target[row] = +(random() * (1 + Math.exp(-margin)) < 1);
  }
  const shape = /** @type {[number, number]} */ ([rows, columns]);
  return { table: { format: /** @type {const} */ ("csr"), indptr, indices, values, shape }, target };
}

/**
 * The text of a file of `vega-datasets`.
 * @param {string} name such as "flights-200k.json"
 */
export const readVega = (name) =>
  readFileSync(new URL(`../node_modules/vega-datasets/data/${name}`, import.meta.url), "utf8");
