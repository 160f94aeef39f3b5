import assert from "node:assert/strict";
import { test } from "node:test";
import { trainTopics } from "coppice";
import { denseRows, logJoint, meanNpmi, plantedCorpus } from "../support/corpora.js";

const docs = plantedCorpus({ documents: 2000 });
const small = docs.slice(0, 200);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const plantedOf = (model, topic) => [...new Set(model.topWords(topic).map(({ word }) => word[1]))].join();
const plantedAll = (model) => model.alpha.map((_, topic) => plantedOf(model, topic));
const codes = (model) => model.report.warnings.map(({ code }) => code);

for (const sampler of ["dense", "sparse", "lightlda"]) {
  test(`${sampler} recovers planted topics, and reports their true likelihood`, async () => {
    const model = await trainTopics(docs, { topics: 4, sampler, iterations: 60 });
    assert.deepEqual(plantedAll(model).sort(), ["0", "1", "2", "3"]);
    const { logLikelihood, document, word, normaliser, perToken } = model.report.history.at(-1);
    assert.ok(Math.abs(logLikelihood / logJoint(model) - 1) < 1e-9);
    assert.equal(logLikelihood, document + word + normaliser);
    assert.equal(perToken, logLikelihood / 80_000);
  });

  test(`${sampler} saves the same bytes on 1, 2, 3 and 8 threads, and others for another seed`, async () => {
    const train = (options) => trainTopics(docs, { topics: 9, sampler, iterations: 21, ...options });
    const bytes = (await train({ threads: 1 })).save();
    for (const threads of [2, 3, 8]) assert.deepEqual((await train({ threads })).save(), bytes);
    assert.notDeepEqual((await train({ seed: 1 })).save(), bytes);
  });
}

test("auto goes from the exact sampler to the dense and the sparse kernel as the work grows", async () => {
  const kernel = async (corpus, topics) =>
    (await trainTopics(corpus, { topics, iterations: 1 })).report.options.kernel;
  assert.deepEqual(
    [await kernel(small, 4), await kernel(docs, 20), await kernel(docs, 2000)],
    ["plain", "dense", "sparse"],
  );
});

test("a given alpha is kept, and a learned one follows the topics' shares", async () => {
  const alpha = [0.5, 0.25, 2];
  assert.deepEqual((await trainTopics(small, { topics: 3, alpha, iterations: 40 })).alpha, alpha);
  const lopsided = plantedCorpus({ topics: 2 }).filter((_, at) => at % 2 === 0 || at % 10 === 1);
  const model = await trainTopics(lopsided, { topics: 2 });
  const common = plantedAll(model).indexOf("0");
  assert.ok(model.alpha[common] > 2 * model.alpha[1 - common], String(model.alpha));
});

test("training stops when the likelihood levels off, whatever the history's interval", async () => {
  const model = await trainTopics(small, { topics: 4 });
  const { iterations } = model.report.options;
  assert.ok(iterations >= 30 && iterations < 100, String(iterations));
  for (const given of [{ alpha: 0.1 }, { sampler: "gibbs" }]) {
    const longer = (await trainTopics(small, { topics: 4, ...given })).report.options.iterations;
    assert.ok(longer >= 100 && longer < 500, String(longer));
  }
  const quiet = await trainTopics(small, { topics: 4, likelihoodInterval: 0 });
  assert.deepEqual(quiet.save(), model.save());
  const rows = ({ report }) => report.history.map(({ iteration }) => iteration);
  assert.deepEqual(rows(quiet), [iterations]);
  assert.deepEqual(rows(await trainTopics(small, { iterations: 8, likelihoodInterval: 3 })), [3, 6, 8]);
});

test("progress ends with the model's top words, and finishEarly gives a whole model", async () => {
  let last;
  const model = await trainTopics(small, { topics: 4, onProgress: (progress) => (last = progress) });
  assert.equal(last.done, last.total);
  assert.equal(last.topWords[2][0], model.topWords(2)[0].word);

  const stop = new AbortController();
  const onProgress = ({ phase }) => phase === "sampling" && stop.abort();
  const early = await trainTopics(docs, { iterations: 1_000_000, finishEarly: stop.signal, onProgress });
  assert.ok(early.report.finishedEarly);
  assert.equal(sum(early.topicTotals()), 80_000);
});

test("tokens, dense counts and sparse counts give one model", async () => {
  const names = ["a", "B", "__proto__"];
  const options = { topics: 2, iterations: 5 };
  const tokens = await trainTopics([["a", "a", "B"], [], ["B", "__proto__"]], options);
  const dense = { format: "dense", values: [2, 1, 0, 0, 0, 0, 0, 1, 1], shape: [3, 3], names };
  const csr = { ...dense, format: "csr", indptr: [0, 2, 2, 4], indices: [0, 1, 1, 2], values: [2, 1, 1, 1] };
  for (const corpus of [dense, csr])
    assert.deepEqual((await trainTopics(corpus, options)).save(), tokens.save());
  const filtered = await trainTopics(csr, { ...options, text: { stopWords: false, minDocuments: 2 } });
  assert.deepEqual(filtered.vocabulary, ["B"]);
});

test("empty documents and those of stop words keep their row and get the prior", async () => {
  const corpus = ["cats purr", "", null, "the and of", undefined, "dogs bark loudly"];
  const { training, ...model } = await trainTopics(corpus, { topics: 2, alpha: [1, 3] });
  assert.deepEqual(denseRows(training.documentTopicCounts()).map(sum), [2, 0, 0, 0, 0, 3]);
  assert.deepEqual([...training.mixtures().subarray(2, 10)], Array(4).fill([0.25, 0.75]).flat());
  assert.deepEqual(codes(model), ["EMPTY_DOCUMENTS"]);
});

test("maxDocumentTokens keeps the start of a document, and counts those that it cut", async () => {
  const model = await trainTopics([["a", "b", "c"], ["d"]], { topics: 1, maxDocumentTokens: 2 });
  assert.deepEqual(
    model.topWords(0).map(({ word }) => word),
    ["a", "b", "d"],
  );
  assert.match(model.report.warnings.find(({ code }) => code === "DOCUMENTS_CUT").message, /^1 of/);
});

test("four words, five documents and twenty topics give finite values and warnings", async () => {
  const model = await trainTopics(["red blue", "green", "red pink", "blue", "pink green"], { topics: 20 });
  const numbers = [model.alpha, model.infer("red"), model.training.coherence, [...model.training.mixtures()]];
  assert.ok([...numbers.flat(), ...model.report.history.flatMap(Object.values)].every(Number.isFinite));
  assert.deepEqual(codes(model), ["FEW_WORDS", "FEW_DOCUMENTS", "EMPTY_TOPICS"]);
  assert.equal(
    sum(model.alpha.flatMap((_, topic) => model.topWords(topic).map(({ count }) => count || 99))),
    8,
  );
});

test("continueFrom keeps topic numbers and the tokeniser, adds new words and drops old counts", async () => {
  const text = small.map((tokens) => `${tokens.join(" ")} filler`);
  const first = await trainTopics(text, { topics: 4, text: { extraStopWords: ["filler"] } });
  const next = text.slice(0, 100).map((doc, at) => (at % 4 === 2 ? `${doc} novel` : doc));
  const second = await trainTopics(next, { continueFrom: first, iterations: 3, seed: 5 });
  assert.deepEqual(plantedAll(second), plantedAll(first));
  assert.deepEqual(second.vocabulary, [...first.vocabulary, "novel"]);
  assert.equal(second.stats().tokens, 100 * 40 + 25);
  const mixture = second.infer("novel");
  assert.equal(plantedOf(second, mixture.indexOf(Math.max(...mixture))), "2");

  const third = await trainTopics(next, { continueFrom: second, text: { extraStopWords: ["t0w0"] } });
  assert.deepEqual(third.knownWords("t0w0 filler t0w1"), ["t0w1"]);
  assert.deepEqual(plantedAll(third), plantedAll(first));
});

test("continueFrom matches counts without names by position", async () => {
  const unnamed = { format: "dense", values: [9, 8, 0, 0, 0, 0, 7, 6], shape: [2, 4] };
  const first = await trainTopics({ ...unnamed, names: ["tea", "milk", "bus", "tram"] }, { topics: 2 });
  for (const text of [undefined, { minDocuments: 1 }]) {
    const second = await trainTopics(unnamed, { continueFrom: first, iterations: 2, text });
    assert.deepEqual(second.vocabulary, first.vocabulary);
    assert.deepEqual(second.topWords(0), first.topWords(0));
  }
  await assert.rejects(trainTopics({ ...unnamed, shape: [4, 2] }, { continueFrom: first }), {
    code: "INVALID_DATA",
    message: /2 columns and the model has 4 words/,
  });
});

test("continueFrom reads case and phrases as the model does", async () => {
  const tokens = [
    ["Tea", "Milk"],
    ["Bus", "Tram"],
  ];
  const text = tokens.map((doc) => doc.join(" "));
  for (const [before, after] of [
    [tokens, text],
    [text, tokens],
  ]) {
    const first = await trainTopics(before, { topics: 2 });
    assert.deepEqual((await trainTopics(after, { continueFrom: first })).vocabulary, first.vocabulary);
  }
  const docs = small.map((doc, at) => (at % 4 === 0 ? [...doc, "hong", "kong"] : doc));
  const first = await trainTopics(docs, { iterations: 1, text: { phrases: true } });
  assert.ok(first.vocabulary.includes("hong kong"));
  const second = await trainTopics(docs, { iterations: 1, continueFrom: first });
  assert.ok(!second.vocabulary.includes("hong"));
});

test("tokens that are numbers can be filtered by frequency alone", async () => {
  const model = await trainTopics(
    [
      ["17", "42"],
      ["42", "99"],
    ],
    { topics: 2, text: { stopWords: false, minDocuments: 2 } },
  );
  assert.deepEqual(model.vocabulary, ["42"]);
});

test("coherence and topDocuments follow from the corpus and the mixtures", async () => {
  const model = await trainTopics(small, { topics: 6, iterations: 20 });
  const sets = small.map((tokens) => new Set(tokens));
  for (const [topic, coherence] of model.training.coherence.entries()) {
    const words = model.topWords(topic).map(({ word }) => word);
    assert.ok(Math.abs(coherence - meanNpmi(words, sets)) < 1e-12);
    const shares = small.map((_, document) => ({ document, share: model.training.mixture(document)[topic] }));
    assert.deepEqual(
      model.training.topDocuments(topic, 3),
      shares.sort((a, b) => b.share - a.share).slice(0, 3),
    );
  }
});

const counts = (indices, values) => ({ format: "csr", indptr: [0, 1], indices, values, shape: [1, 3] });

for (const [name, corpus, options, code, message] of [
  ["no documents", [], {}, "INVALID_DATA", /empty/],
  ["only empty documents", ["", null, [], "?!"], {}, "INVALID_DATA", /empty/],
  ["only stop words", ["the and", "of it"], {}, "INVALID_DATA", /stopWords/],
  ["only rare words", ["cat", "dog"], { text: { minDocuments: 2 } }, "INVALID_DATA", /minDocuments/],
  [
    "only common words",
    ["cat", "cat"],
    { text: { maxDocumentShare: 0.5 } },
    "INVALID_DATA",
    /maxDocumentShare/,
  ],
  ["one string", "cats and dogs", {}, "INVALID_DATA", /array of documents/],
  ["rows of a table", [{ body: "cat" }], {}, "INVALID_DATA", /Document 0/],
  ["numbers as tokens", [["a"], [1]], {}, "INVALID_DATA", /Document 1/],
  ["a word id out of range", counts([3], [1]), {}, "INVALID_DATA", /word id 3.*out of range/],
  ["TF-IDF weights", counts([0], [0.37]), {}, "INVALID_DATA", /whole counts/],
  ["negative counts", counts([0], [-1]), {}, "INVALID_DATA", /whole counts/],
  ["a huge count", counts([0], [1e12]), {}, "LIMIT_EXCEEDED", /tokens/],
  ["too many topics", ["cat"], { topics: 1e6 }, "INVALID_OPTION", /topics/],
  [
    "an alpha of the wrong length",
    ["cat"],
    { topics: 3, alpha: [1, 2] },
    "INVALID_OPTION",
    /2 values.*3 topics/,
  ],
  ["another library's option", ["cat"], { num_topics: 3 }, "INVALID_OPTION", /"topics"/],
  ["a language with no list", ["cat"], { text: { language: "xx" } }, "INVALID_OPTION", /stopWords/],
  ["phrases of counts", counts([0], [1]), { text: { phrases: true } }, "INVALID_OPTION", /order/],
]) {
  test(`${name}: a clear error`, () => assert.rejects(trainTopics(corpus, options), { code, message }));
}

test("words that differ in one letter are counted apart", async () => {
  const words = Array.from({ length: 3000 }, (_, id) => `word${String(id).padStart(12, "0")}s`);
  const thrice = [0, 1, 2].map((time) => words.filter((_, id) => id % 3 >= time));
  for (const text of [undefined, { minDocuments: 1, maxDocumentShare: 1 }]) {
    const model = await trainTopics(thrice, { topics: 2, iterations: 1, text });
    const counts = denseRows(model.wordTopicCounts()).map((row, id) => [model.vocabulary[id], sum(row)]);
    assert.deepEqual(new Map(counts), new Map(words.map((word, id) => [word, (id % 3) + 1])));
  }
});

test("an alpha with holes or a negative length is refused by name", async () => {
  for (const alpha of [new Array(2), { length: -1 }]) {
    await assert.rejects(trainTopics(small, { alpha }), {
      code: "INVALID_OPTION",
      message: /option "alpha"/,
    });
  }
});
