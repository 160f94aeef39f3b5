// A library's first model in this process: the time includes its import, its wasm and its workers.

import { generateDense, MATCHED } from "../data.js";
import { time } from "../measure.js";
import { requirePeer } from "../npm/load.js";
import { fromMatrices, testLoss } from "./problem.js";

const { library, rows, threads } = JSON.parse(process.argv[2]);
const COLUMNS = 28;
const [train, test] = [generateDense(rows, COLUMNS), generateDense(2000, COLUMNS, 1)];

/** @param {typeof train} data */
const asRows = ({ table, target }) =>
  Array.from(target, (_, row) => Array.from(table.values.subarray(row * COLUMNS, (row + 1) * COLUMNS)));

/** @param {number[][]} rows */
const asColumns = (rows) =>
  Object.fromEntries(rows[0].map((_, at) => [`f${at}`, rows.map((row) => row[at])]));

/** @param {number[]} positive */
const bothClasses = (positive) => positive.flatMap((probability) => [1 - probability, probability]);

const trainRows = asRows(train);
const trainColumns = { ...asColumns(trainRows), target: Array.from(train.target, String) };

/** @type {Record<string, () => Promise<() => any>>} each trains, and gives a function that predicts */
const LEARNERS = {
  async coppice() {
    const { trainBoostedTrees } = await import("coppice");
    const model = await trainBoostedTrees(trainRows, { target: train.target, ...MATCHED, threads });
    return () => model.predictBatch(asRows(test), { output: "probability" });
  },
  async "ml-xgboost"() {
    // Its loader predates Node's `fetch`, and takes that as the sign of a browser.
    Reflect.deleteProperty(WebAssembly, "instantiateStreaming");
    const XGBoost = await requirePeer("ml-xgboost");
    const model = new XGBoost({
      objective: "binary:logistic",
      iterations: MATCHED.rounds,
      eta: MATCHED.learningRate,
      max_depth: 5,
      subsample: 1,
    });
    model.train(trainRows, Array.from(train.target));
    return () => bothClasses(model.predict(asRows(test)));
  },
  async "ydf-training"() {
    const ydf = await requirePeer("ydf-training")({ print() {}, printErr() {} });
    const model = new ydf.GradientBoostedTreesLearner("target", "CLASSIFICATION").train(trainColumns);
    const order = model.getLabelClasses();
    return () =>
      bothClasses(
        model
          .predict(asColumns(asRows(test)))
          .map((/** @type {number} */ p) => (order[1] === "1" ? p : 1 - p)),
      );
  },
};

const { seconds, value: predict } = await time(LEARNERS[library]);
console.log(JSON.stringify({ seconds, loss: testLoss(fromMatrices({ train, test }), predict()) }));
