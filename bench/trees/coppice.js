import { trainBoostedTrees } from "coppice";
import { time } from "../measure.js";
import { testLoss } from "./problem.js";

/** @param {import("./problem.js").Problem} problem */
export const targetOptions = ({ target, classes }) => ({
  target,
  task: /** @type {"classification" | "regression"} */ (classes ? "classification" : "regression"),
});

/**
 * Times the public call, with conversion and binning.
 * @param {import("./problem.js").Problem} problem
 * @param {object} options
 */
export async function fitInNode(problem, options) {
  const all = { ...targetOptions(problem), ...options };
  const { seconds, value: model } = await time(() => trainBoostedTrees(problem.train, all));
  const predictions = model.predictBatch(problem.test, { output: problem.classes ? "probability" : "value" });
  const report = /** @type {import("coppice").Report} */ (model.report);
  return { seconds, model, report, loss: testLoss(problem, /** @type {Float64Array} */ (predictions)) };
}

/**
 * The same in a page that has been given the problem as "problem".
 * @param {Awaited<ReturnType<typeof import("../chromium.js").openPage>>} page
 * @param {import("./problem.js").Problem} problem
 * @param {object} options
 */
export async function fitInPage(page, problem, options) {
  const { seconds, predictions } = await page.run(
    async ({ problem: { train, test, target, classes } }, options) => {
      const { trainBoostedTrees } = await import("coppice");
      const start = performance.now();
      const model = await trainBoostedTrees(train, { target, ...options });
      const seconds = (performance.now() - start) / 1000;
      return {
        seconds,
        predictions: model.predictBatch(test, { output: classes ? "probability" : "value" }),
      };
    },
    { task: targetOptions(problem).task, ...options },
  );
  return { seconds, loss: testLoss(problem, /** @type {Float64Array} */ (predictions)) };
}
