// Corpora whose topics are known, and the textbook formulas that topic models are checked against.

import { randomStream } from "./random.js";

/**
 * Documents that take four fifths of their tokens from one topic. A word is named `t{topic}w{rank}`.
 * @param {{ documents?: number, topics?: number, words?: number, length?: number, seed?: number }} shape
 */
export function plantedCorpus({ documents = 400, topics = 4, words = 40, length = 40, seed = 0 } = {}) {
  const random = randomStream(seed);
  return Array.from({ length: documents }, (_, document) => {
    const other = Math.floor(random() * topics);
    return Array.from({ length }, () => {
      const topic = random() < 0.8 ? document % topics : other;
      return `t${topic}w${Math.floor(words ** random()) - 1}`;
    });
  });
}

/**
 * @param {import("coppice").Csr} matrix
 * @returns {number[][]}
 */
export function denseRows({ indptr, indices, values, shape }) {
  return Array.from({ length: shape[0] }, (_, row) => {
    const dense = new Array(shape[1]).fill(0);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) dense[indices[at]] += values[at];
    return dense;
  });
}

/**
 * The log-probability of a sequence with these counts, drawn one at a time from a Pólya urn.
 * @param {number[]} counts
 * @param {number[]} priors
 */
function logUrn(counts, priors) {
  let [log, total] = [0, priors.reduce((sum, prior) => sum + prior)];
  counts.forEach((count, outcome) => {
    for (let seen = 0; seen < count; seen++) log += Math.log((seen + priors[outcome]) / total++);
  });
  return log;
}

/**
 * log p(words, topics) of a freshly trained model.
 * @param {import("coppice").TopicModel} model
 */
export function logJoint(model) {
  const training = /** @type {import("coppice").TopicTraining} */ (model.training);
  const words = denseRows(model.wordTopicCounts());
  const betas = words.map(() => model.beta);
  const ofTopics = model.alpha.map((_, topic) =>
    logUrn(
      words.map((row) => row[topic]),
      betas,
    ),
  );
  const ofDocuments = denseRows(training.documentTopicCounts()).map((row) => logUrn(row, model.alpha));
  return [...ofTopics, ...ofDocuments].reduce((sum, log) => sum + log);
}

/**
 * The mean NPMI of pairs of `words`.
 * @param {string[]} words
 * @param {Set<string>[]} documents
 */
export function meanNpmi(words, documents) {
  /** @param {string[]} all */
  const share = (...all) =>
    documents.filter((one) => all.every((word) => one.has(word))).length / documents.length;
  const scores = words.flatMap((a, index) =>
    words.slice(0, index).map((b) => {
      const both = share(a, b);
      if (both === 0 || both === 1) return 2 * both - 1;
      return Math.log(both / (share(a) * share(b))) / -Math.log(both);
    }),
  );
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

/**
 * Short answers that each have one theme, and filler words. A word is named `t{theme}w{rank}` or `any{rank}`.
 * @param {{ documents?: number, themes?: number, seed?: number, themeOf?: (document: number) => number }} shape
 */
export function shortAnswers({ documents = 600, themes = 5, seed = 0, themeOf = (at) => at % themes } = {}) {
  const random = randomStream(seed);
  const rank = () => Math.floor(21 ** random());
  const labels = Array.from({ length: documents }, (_, document) => themeOf(document));
  const docs = labels.map((theme) =>
    Array.from({ length: 4 + Math.floor(6 * random()) }, () =>
      random() < 0.25 ? `any${rank()}` : `t${theme}w${rank()}`,
    ),
  );
  return { docs, labels };
}

/**
 * The largest topic of each training document.
 * @param {import("coppice").TopicModel} model
 */
export function mainTopics({ training, topics }) {
  const shares = /** @type {import("coppice").TopicTraining} */ (training).mixtures();
  return Array.from({ length: shares.length / topics }, (_, document) => {
    const row = shares.subarray(document * topics, (document + 1) * topics);
    return row.indexOf(Math.max(...row));
  });
}

/**
 * The mutual information of two labellings, over the mean of their entropies.
 * @param {readonly unknown[]} a
 * @param {readonly unknown[]} b
 */
export function nmi(a, b) {
  /** @param {readonly unknown[]} labels */
  function entropy(labels) {
    const counts = new Map();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    return [...counts.values()].reduce((sum, count) => sum - count * Math.log(count / a.length), 0);
  }
  return 2 - (2 * entropy(a.map((label, at) => `${label}\n${b[at]}`))) / (entropy(a) + entropy(b));
}
