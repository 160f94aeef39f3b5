// Every kind of job, on generated data. This folder runs unchanged in Node and in a page.
import * as coppice from "coppice";

export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function makeTable(rows) {
  const random = seededRandom(rows);
  const [a, b, c] = [0, 1, 2].map(() => Float64Array.from({ length: rows }, random));
  const shop = Array.from(a, () => `shop ${Math.floor(random() * 6)}`);
  return { a, b, c, shop, y: a.map((value, i) => value * b[i] + (shop[i] === "shop 2") + random() / 4) };
}

export function makeCorpus(documents) {
  const random = seededRandom(documents);
  const word = (theme) => `w${theme * 40 + Math.floor(random() * random() * 80)}`;
  return Array.from({ length: documents }, (_, i) => Array.from({ length: 40 }, () => word(i % 4)));
}

/** Large enough for work to be shared between threads. */
const table = makeTable(20_000);
const corpus = makeCorpus(1500);
const target = "y";
const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/**
 * For each kind, an async function that makes what the job needs and gives `run(options, effort)`, which resolves with
 * the result as bytes. `effort` multiplies the work where the job allows it.
 */
export const KINDS = {
  trainBoostedTrees:
    async () =>
    async (options, effort = 1) =>
      (
        await coppice.trainBoostedTrees(table, { target, rounds: 5 * effort, rowFraction: 0.8, ...options })
      ).save(),
  trainForest:
    async () =>
    async (options, effort = 1) =>
      (await coppice.trainForest(table, { target, trees: 4 * effort, leaves: 32, ...options })).save(),
  trainGam:
    async () =>
    async (options, effort = 1) =>
      (await coppice.trainGam(table, { target, rounds: 5 * effort, ...options })).save(),
  prepareDataset: async () => async (options) =>
    (await coppice.prepareDataset(table, { target, ...options })).save(),
  crossValidate:
    async () =>
    async (options, effort = 1) => {
      const settings = { target, folds: 2, rounds: 3 * effort, ...options };
      const { metrics } = await coppice.crossValidate(coppice.trainBoostedTrees, table, settings);
      return bytesOf(Float64Array.from(Object.values(metrics)));
    },
  predictTable: async () => {
    const model = await coppice.trainBoostedTrees(makeTable(500), { target, rounds: 5 });
    return async (options) => bytesOf(await coppice.predictTable(model, table, options));
  },
  trainTopics:
    async () =>
    async (options, effort = 1) =>
      (await coppice.trainTopics(corpus, { topics: 4, iterations: 5 * effort, ...options })).save(),
  inferTopics: async () => {
    const model = await coppice.trainTopics(makeCorpus(100), { topics: 4, iterations: 10 });
    return async (options, effort = 1) => {
      const iterations = Math.min(5 * effort, 2000);
      // A mixture settles in a few steps, so only more documents make the job long.
      const documents = new Array(Math.min(effort, 100)).fill(corpus).flat();
      return bytesOf((await coppice.inferTopics(model, documents, { iterations, ...options })).mixtures);
    };
  },
};

/** Enough effort that a job is still running when a test interferes. Chromium takes two seconds to end a busy worker. */
export const ENDLESS = 10_000;

export async function digest(bytes) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function digestOfEveryKind(options) {
  const digests = {};
  for (const [kind, prepare] of Object.entries(KINDS))
    digests[kind] = await digest(await (await prepare())(options));
  return digests;
}
