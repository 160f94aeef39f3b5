import assert from "node:assert/strict";
import { test } from "node:test";
import { inferTopics, trainTopics } from "coppice";
import { dumpTopics, readLdaC, readUci, topicsFromCounts } from "coppice/interop";
import { loadModel } from "coppice/predict";
import { plantedCorpus } from "../support/corpora.js";

const docs = plantedCorpus();
const unseen = plantedCorpus({ documents: 300, seed: 1 });
const model = await trainTopics(docs, { topics: 4 });
const csr = (rows) => ({
  format: "csr",
  indptr: [0, ...rows.map((_, row) => (row + 1) * rows[0].length)],
  indices: rows.flatMap((row) => [...row.keys()]),
  values: rows.flat(),
  shape: [rows.length, rows[0].length],
});
const toy = await topicsFromCounts({
  counts: csr([
    [50, 50],
    [20, 0],
    [20, 0],
    [0, 6],
  ]),
  vocabulary: ["common", "b", "A", "constructor"],
  alpha: [0.5, 1.5],
  beta: 0.5,
});

test("a document gets one mixture: twice, after others, loaded, in a batch, and in any word order", async () => {
  const expected = unseen.map((doc) => model.infer(doc));
  const loaded = await loadModel(model.save(), { expect: "topics" });
  assert.deepEqual(loaded.infer(unseen[7].toReversed().join(" ").toUpperCase()), expected[7]);
  assert.equal(loaded.training, undefined);
  const [one, three] = [
    await inferTopics(model, unseen, { threads: 1 }),
    await inferTopics(loaded, unseen, { threads: 3 }),
  ];
  assert.deepEqual([...one.mixtures], expected.flat());
  assert.deepEqual(three, one);
  const options = { iterations: 9, burnIn: 2, seed: 2 ** 40 };
  const batch = await inferTopics(model, unseen, options);
  assert.deepEqual([...batch.mixtures.subarray(0, 4)], model.infer(unseen[0], options));
  assert.equal(batch.history.length, 9);
});

test("a one-word document leans to that word's topic, and unknown words change nothing", () => {
  for (let topic = 0; topic < 4; topic++) {
    const { word } = model.topWords(topic)[0];
    const mixture = model.infer(word);
    assert.equal(mixture.indexOf(Math.max(...mixture)), topic);
    assert.ok(Math.abs(mixture.reduce((sum, share) => sum + share) - 1) < 1e-12);
    assert.deepEqual(model.infer(`toString ${word} __proto__`), mixture);
  }
  for (const nothing of ["", null, undefined, [], "unheard of"])
    assert.deepEqual(toy.infer(nothing), [0.25, 0.75]);
  assert.deepEqual(toy.knownWords("A constructor, a valueOf; B"), ["A", "constructor", "A", "b"]);
});

test("perplexity is that of each word given the document's other words", async () => {
  const [b, common] = [
    [20.5 / 92, 0.5 / 58],
    [50.5 / 92, 50.5 / 58],
  ];
  const alone = (word) => 0.25 * word[0] + 0.75 * word[1];
  const urn = (j, k) => (toy.alpha[j] * (toy.alpha[k] + +(j === k))) / (2 * 3);
  const both = [0, 1].flatMap((j) => [0, 1].map((k) => urn(j, k) * b[j] * common[k])).reduce((x, y) => x + y);
  const exact = Math.sqrt((alone(b) / both) * (alone(common) / both));
  const { perplexity } = await inferTopics(toy, ["b common"], { iterations: 100_000 });
  assert.ok(Math.abs(perplexity / exact - 1) < 0.005, `${perplexity} against ${exact}`);
  assert.ok(Number.isNaN((await inferTopics(toy, ["unheard"])).perplexity));
});

test("inferTopics matches counts by name, or by position when they have none", async () => {
  const expected = toy.infer(["b", "b", "constructor"]);
  const named = { ...csr([[1, 9, 2]]), names: ["constructor", "other", "b"] };
  for (const counts of [named, csr([[0, 2, 0, 1]])]) {
    assert.deepEqual([...(await inferTopics(toy, counts)).mixtures], expected);
  }
  await assert.rejects(inferTopics(toy, csr([[1, 2]])), { code: "INVALID_DATA", message: /names/ });
});

test("topWords ranks by count and then spelling, or by relevance, and never lists a count of 0", () => {
  assert.deepEqual(toy.topWords(0), [
    { word: "common", probability: 50.5 / 92, count: 50 },
    { word: "A", probability: 20.5 / 92, count: 20 },
    { word: "b", probability: 20.5 / 92, count: 20 },
  ]);
  assert.equal(toy.topWords(1, { relevance: 0, count: 1 })[0].word, "constructor");
  assert.deepEqual(toy.topicTotals(), [90, 56]);
  assert.deepEqual(toy.stats(), { words: 4, tokens: 146, nonZero: 5, bytes: toy.save().length });
});

test("wrong arguments are named", () => {
  assert.throws(() => toy.topWords(2), { code: "INVALID_OPTION", message: /0 to 1/ });
  assert.throws(() => toy.infer("b", { iterations: 5, burnIn: 5 }), {
    code: "INVALID_OPTION",
    message: /burnIn/,
  });
  assert.throws(() => toy.infer({ text: "b" }), { code: "INVALID_DATA" });
  assert.throws(() => model.training.mixture(400), { code: "INVALID_OPTION" });
});

test("a model rebuilt from its counts infers the same mixtures", async () => {
  const { vocabulary, alpha, beta } = model;
  const rebuilt = await topicsFromCounts({ counts: model.wordTopicCounts(), vocabulary, alpha, beta });
  for (const doc of unseen.slice(0, 20)) assert.deepEqual(rebuilt.infer(doc), model.infer(doc));
  await assert.rejects(topicsFromCounts({ counts: csr([[1, 2]]), vocabulary, alpha, beta }), {
    code: "INVALID_DATA",
  });
});

test("dumpTopics writes a line for each word and document", () => {
  assert.deepEqual(dumpTopics(toy), {
    wordTopic: "0 0:50 1:50\n1 0:20\n2 0:20\n3 1:6\n",
    totals: "0 0:90 1:56\n",
  });
  assert.equal(dumpTopics(model).documentTopic.trimEnd().split("\n").length, 400);
});

test("LDA-C and UCI files give the same counts, also as Windows saves them", () => {
  const expected = {
    format: "csr",
    indptr: Uint32Array.of(0, 2, 2, 3),
    indices: Uint32Array.of(0, 2, 1),
    values: Uint32Array.of(4, 1, 7),
    shape: [3, 3],
    names: ["a", "b", "c"],
  };
  const windows = (text) => new TextEncoder().encode(`\ufeff${text.replaceAll("\n", " \r\n")}\r\n`);
  for (const [read, text] of [
    [readLdaC, "2 0:4 2:1\n0\n1 1:7\n"],
    [readUci, "3\n3\n3\n3 2 7\n1 1 4\n1\t3\t1"],
  ]) {
    assert.deepEqual(read(text, ["a", "b", "c"]), expected);
    assert.deepEqual(read(windows(text), "a\r\nb\r\nc\r\n".split("\n")), expected);
  }
});

test("a faulty LDA-C or UCI file is refused with its line", () => {
  for (const [read, message] of [
    [() => readLdaC("1 0:1\n2 0:1"), /Line 2.*starts with 2/],
    [() => readLdaC("1 0:0.5"), /Line 1.*whole/],
    [() => readLdaC("1 2:1", ["a", "b"]), /word id 2/],
    [() => readUci("1\n2\n1\n1 0 1"), /Line 4.*word id 0/],
    [() => readUci("1\n2\n5\n1 1 1"), /cut short/],
    [() => readUci(Uint8Array.of(0x1f, 0x8b, 8)), /Unzip/],
  ]) {
    assert.throws(read, { code: "INVALID_DATA", message });
  }
});
