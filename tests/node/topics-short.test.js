import assert from "node:assert/strict";
import { test } from "node:test";
import { inferTopics, loadModel, trainTopics } from "coppice";
import { topicsFromCounts } from "coppice/interop";
import { denseRows, mainTopics, nmi, plantedCorpus, shortAnswers } from "../support/corpora.js";
import { randomStream } from "../support/random.js";

const { docs, labels } = shortAnswers();
const model = await trainTopics(docs, { topics: 5 });
const codes = ({ report }) => report.warnings.map(({ code }) => code);
const themesOf = (found) =>
  found.alpha
    .map((_, topic) => found.topWords(topic).find(({ word }) => word[0] === "t").word[1])
    .sort()
    .join("");

test("short texts get one topic each, unless the caller asks for LDA", async () => {
  const sampler = async (corpus, options) =>
    (await trainTopics(corpus, { iterations: 1, ...options })).report.options.sampler;
  assert.equal(model.report.options.sampler, "mixture");
  assert.ok(denseRows(model.training.documentTopicCounts()).every((row) => row.filter(Boolean).length === 1));
  for (const options of [{ alpha: 0.1 }, { sampler: "gibbs" }, { mhSteps: 2 }])
    assert.equal(await sampler(docs, options), "gibbs");
  assert.equal(await sampler(plantedCorpus()), "gibbs");
  assert.equal(await sampler(plantedCorpus(), { sampler: "mixture" }), "mixture");
  assert.equal(await sampler(docs, { continueFrom: model }), "mixture");
  assert.equal(
    await sampler(docs, { continueFrom: await trainTopics(docs, { alpha: 0.1, iterations: 1 }) }),
    "gibbs",
  );
  await assert.rejects(trainTopics(docs, { sampler: "mixture", alpha: 1 }), {
    code: "INVALID_OPTION",
    message: /alpha/,
  });
});

test("five themes in short answers are all found, with any seed and with a word removed", async () => {
  const without = docs.map((tokens) => tokens.filter((word) => word !== "t2w1"));
  for (const [seed, corpus] of [docs, docs, docs, docs, docs, docs, without].entries()) {
    const found = await trainTopics(corpus, { topics: 5, seed });
    assert.equal(themesOf(found), "01234");
    assert.ok(nmi(mainTopics(found), labels) > 0.95);
  }
});

test("small themes are found beside one that has most of the answers", async () => {
  const uneven = shortAnswers({ documents: 1000, themeOf: (at) => (at < 840 ? 0 : 1 + (at % 8)) });
  assert.equal(themesOf(await trainTopics(uneven.docs, { topics: 9 })), "012345678");
});

test("copies of an answer share a topic, and do not hide the other themes", async () => {
  const found = await trainTopics([...docs, ...Array(900).fill(["t5w1", "t5w2", "t5w3"])], { topics: 6 });
  assert.equal(themesOf(found), "012345");
  assert.equal(new Set(mainTopics(found).slice(docs.length)).size, 1);
});

test("a mixture gives a text the same shares in training, loaded and in a batch", async () => {
  const loaded = await loadModel(model.save());
  const shares = docs.flatMap((doc) => loaded.infer(doc));
  assert.deepEqual([...model.training.mixtures()], shares);
  const { mixtures, perplexity } = await inferTopics(loaded, docs);
  assert.deepEqual([...mixtures], shares);
  assert.ok(perplexity > 10 && perplexity < 30, `${perplexity}, where a theme has 40 of the 120 words`);
  const [{ document, share }] = model.training.topDocuments(2);
  assert.equal(share, model.infer(docs[document])[2]);
  model.infer("").forEach((prior, topic) => {
    assert.ok(Math.abs(prior - (model.training.topDocuments(topic, 600).length + 1) / 605) < 1e-12);
  });
});

test("continueFrom keeps a mixture's topic numbers", async () => {
  const next = await trainTopics(shortAnswers({ seed: 1 }).docs.reverse(), { continueFrom: model });
  assert.ok(docs.slice(0, 5).every((doc, at) => next.infer(doc)[mainTopics(model)[at]] > 0.5));
});

test("empty documents count for nothing", async () => {
  for (const corpus of [docs.slice(0, 200), plantedCorpus({ documents: 200 })]) {
    const padded = await trainTopics(
      corpus.flatMap((doc) => [doc, [], "", null, []]),
      { topics: "auto" },
    );
    const plain = await trainTopics(corpus, { topics: "auto" });
    assert.deepEqual(padded.training.coherence, plain.training.coherence);
    assert.deepEqual(padded.save(), plain.save());
  }
});

test("documents of one word get a warning", async () => {
  const single = Array.from({ length: 2000 }, (_, at) => `word${at % 50}`);
  assert.deepEqual(codes(await trainTopics(single)), ["ONE_WORD_DOCUMENTS"]);
  assert.deepEqual(codes(model), []);
});

test("common words get the long-run mixture under a small alpha, whatever the seed", async () => {
  const counts = { format: "csr", indptr: [0, 2], indices: [0, 1], values: [50, 50], shape: [1, 2] };
  // Both topics have only this word, so it says nothing, and the posterior mean is the prior's.
  const lda = await topicsFromCounts({ counts, vocabulary: ["good"], alpha: [0.002, 0.003], beta: 0.01 });
  for (const seed of [0, 1, 2])
    assert.ok(Math.abs(lda.infer("good good good good", { seed })[0] - 0.4) < 1e-12);
});

test("auto finds 3, 5 and 12 planted themes, in short texts and in long mixed ones", async () => {
  for (const themes of [3, 5, 12]) {
    for (const corpus of [shortAnswers({ themes }).docs, plantedCorpus({ topics: themes })]) {
      const { topics, report } = await trainTopics(corpus, { topics: "auto" });
      assert.deepEqual([topics, report.options.topics], [themes, themes]);
      assert.equal(report.candidates.toSorted((a, b) => b.score - a.score)[0].topics, themes);
    }
  }
  assert.equal(model.report.candidates, undefined);
});

test("a theme with nine answers in ten stays whole, and auto counts it once", async () => {
  // With so few words a theme, the large one's inner variety outweighs the small ones in the spectrum.
  for (const themes of [3, 5]) {
    const themeOf = (at) => (at < 900 ? 0 : 1 + (at % (themes - 1)));
    const random = randomStream(themes);
    const planted = Array.from({ length: 1000 }, (_, at) => themeOf(at));
    const corpus = planted.map((theme) =>
      Array.from({ length: 4 }, () => `t${theme}w${Math.floor(8 * random())}`),
    );
    const found = await trainTopics(corpus, { topics: "auto" });
    assert.equal(found.topics, themes);
    assert.ok(nmi(mainTopics(found), planted) > 0.95);
  }
});

test("auto is not misled by copies, and works on the least of corpora", async () => {
  const count = async (corpus, options) => (await trainTopics(corpus, { topics: "auto", ...options })).topics;
  assert.equal(await count([...docs, ...docs, ...docs]), 5);
  assert.equal(await count(["cat"]), 1);
  assert.equal(await count(["cats purr", "dogs bark"]), 2);
  assert.equal(await count(docs, { continueFrom: await trainTopics(docs, { topics: 7 }) }), 7);
  await assert.rejects(count(docs, { alpha: [1, 2] }), { code: "INVALID_OPTION", message: /one number/ });
});
