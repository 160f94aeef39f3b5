// The parts of a `Block`.

import type { Block } from "../../core/block.js";
import { type Matrix, readDense, sparseReader } from "../../frame/matrix.js";
import type { Span } from "../../frame/span.js";

export type Part = Block["matrices"][number];

/** With more parts than this, passing each to the engine costs more than merging them into one matrix. */
const MOST_PARTS = 64;

/** Reads the `columns` of a matrix as the `features`, all at once. */
export function matrixReader(matrix: Matrix, columns: number[], features: number[]): (span: Span) => Block {
  if (matrix.format === "dense") {
    const part = (span: Span) => ({
      features: Uint32Array.from(features),
      values: readDense(matrix, span, columns),
    });
    return (span) => ({ rows: span.count, matrices: columns.length > 0 ? [part(span)] : [] });
  }
  const featureOf = new Int32Array(matrix.shape[1]).fill(-1);
  for (let i = 0; i < columns.length; i++) featureOf[columns[i]] = features[i];
  const read = sparseReader(matrix, featureOf);
  return (span) => ({ rows: span.count, matrices: [], entries: read(span) });
}

/** Joins the matrices of a block that has very many. */
export function mergeParts(block: Block): Block {
  const { rows, matrices } = block;
  if (matrices.length <= MOST_PARTS) return block;
  const features = Uint32Array.from(matrices.flatMap((part) => Array.from(part.features)));
  const values = new Float64Array(rows * features.length);
  let first = 0;
  for (const part of matrices) {
    const width = part.features.length;
    for (let row = 0; row < rows; row++) {
      for (let j = 0; j < width; j++)
        values[row * features.length + first + j] = part.values[row * width + j];
    }
    first += width;
  }
  return { ...block, matrices: [{ features, values }] };
}
