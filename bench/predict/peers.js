// The npm predictors. Each gives the probability of the second class for rows of codes and numbers.

import { requirePeer } from "../npm/load.js";

/** @param {Uint8Array} model */
export async function openOnnx(model) {
  const { env, InferenceSession, Tensor } = requirePeer("onnxruntime-web");
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(model, { logSeverityLevel: 3 });
  /** @param {number[]} values rows of `width` */
  return async (values, width = values.length) => {
    const rows = new Tensor("float32", Float32Array.from(values), [values.length / width, width]);
    const { probabilities } = await session.run({ rows }, ["probabilities"]);
    return /** @type {Float32Array} */ (probabilities.data);
  };
}

/**
 * It reads no current model file, so it trains its own trees: of depth 5, which is 32 leaves at most.
 * @param {number[][]} rows
 * @param {number[]} target
 * @param {number} rounds
 * @returns {Promise<{ predict(rows: number[][]): number[] }>}
 */
export async function trainMlXgboost(rows, target, rounds) {
  // Its loader predates Node's `fetch`, and takes that as the sign of a browser.
  Reflect.deleteProperty(WebAssembly, "instantiateStreaming");
  const XGBoost = await requirePeer("ml-xgboost");
  const model = new XGBoost({ objective: "binary:logistic", iterations: rounds, max_depth: 5, subsample: 1 });
  model.train(rows.map(withoutMissing), target);
  return model;
}

/**
 * ml-xgboost aborts on NaN.
 * @param {number[]} row
 */
export const withoutMissing = (row) => row.map((cell) => (Number.isNaN(cell) ? -1 : cell));
