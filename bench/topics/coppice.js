import { trainTopics } from "coppice";
import { time } from "../measure.js";

export const PRIORS = { alpha: 0.1, beta: 0.01 };

/** @typedef {{ seconds: number, perToken: number, report: import("coppice").Report }} Fit */

/**
 * Times the public call, from token strings to the model.
 * @param {string[][]} docs
 * @param {import("coppice").TopicOptions} options
 * @returns {Promise<Fit>}
 */
export async function fitInNode(docs, options) {
  const { seconds, value } = await time(() => trainTopics(docs, { ...PRIORS, ...options }));
  const report = /** @type {import("coppice").Report} */ (value.report);
  return { seconds, report, perToken: report.history[report.history.length - 1].perToken };
}

/**
 * The same in a page that has been given the documents as "lines".
 * @param {Awaited<ReturnType<typeof import("../chromium.js").openPage>>} page
 * @param {import("coppice").TopicOptions} options
 * @returns {Promise<Fit>}
 */
export const fitInPage = (page, options) =>
  page.run(
    async ({ lines }, options) => {
      const { trainTopics } = await import("coppice");
      const docs = lines.map((/** @type {string} */ line) => line.split(" "));
      const start = performance.now();
      const report = /** @type {import("coppice").Report} */ ((await trainTopics(docs, options)).report);
      const seconds = (performance.now() - start) / 1000;
      return { seconds, report, perToken: report.history[report.history.length - 1].perToken };
    },
    { ...PRIORS, ...options },
  );

/**
 * Trains until the likelihood a token reaches `target`, or `seconds` are spent. Gives the first row of the
 * history that reaches it, if any, and the time spent in sweeps until then.
 * @param {string[][]} docs
 * @param {import("coppice").TopicOptions} options
 * @param {number} target
 * @param {number} seconds
 */
export async function trainUntil(docs, options, target, seconds) {
  const stop = new AbortController();
  const { report, perToken } = await fitInNode(docs, {
    iterations: 100_000,
    likelihoodInterval: 1,
    finishEarly: stop.signal,
    onProgress(progress) {
      if (Number(progress.metrics?.perToken) >= target || progress.seconds > seconds) stop.abort();
    },
    ...options,
  });
  const tokens = docs.reduce((sum, tokens) => sum + tokens.length, 0);
  let [sweeps, sampling] = [0, 0];
  for (const row of report.history) {
    sampling += ((row.iteration - sweeps) * tokens) / row.tokensPerSecond;
    sweeps = row.iteration;
    if (row.perToken >= target) break;
  }
  const reached = report.history.some((row) => row.perToken >= target);
  return { reached, sweeps, sampling, perToken, report, nanoseconds: (1e9 * sampling) / sweeps / tokens };
}
