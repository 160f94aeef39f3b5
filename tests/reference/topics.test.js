import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { trainTopics } from "coppice";
import { readLdaC, readUci } from "coppice/interop";
import {
  needsReference,
  readJson,
  readJsonLines,
  readLines,
  readText,
  readTokens,
} from "../support/reference.js";

const FIXED = { alpha: 0.1, beta: 0.01 };
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
const perTokenAt = ({ report }, sweep) =>
  report.history.find(({ iteration }) => iteration === sweep).perToken;

function peerLikelihood(corpus, topics, library) {
  const matches = (row) =>
    row.corpus === corpus && row.topics === topics && row.library === library && row.iterations === 200;
  return readJson("text/reference.json").results.find(matches).ll_mean;
}

describe("topics on the reference corpora", needsReference, () => {
  test("the published LDA-C and UCI files hold the same counts as the tokens", () => {
    for (const [corpus, read, file] of [
      ["ap", readLdaC, "ldac"],
      ["20ng", readUci, "docword.txt"],
    ]) {
      const vocabulary = readLines(`text/${corpus}.vocab.txt.gz`);
      const { indptr, indices, values, names } = read(readText(`text/${corpus}.${file}.gz`), vocabulary);
      const docs = readTokens(corpus);
      assert.equal(indptr.length, docs.length + 1);
      for (let row = 0; row < docs.length; row += 50) {
        const words = [];
        for (let at = indptr[row]; at < indptr[row + 1]; at++) {
          for (let count = 0; count < values[at]; count++) words.push(names[indices[at]]);
        }
        assert.deepEqual(words.sort(), docs[row].sort());
      }
    }
  });

  for (const [corpus, topics, library] of [
    ["ap", 20, "tomotopy"],
    ["ap", 100, "tomotopy"],
    ["20ng", 20, "tomotopy"],
  ]) {
    test(`${corpus} at ${topics} topics has ${library}'s likelihood after 200 sweeps`, async (t) => {
      const model = await trainTopics(readTokens(corpus), { topics, iterations: 200, ...FIXED });
      const [ours, theirs] = [perTokenAt(model, 200), peerLikelihood(corpus, topics, library)];
      t.diagnostic(`${ours} against ${theirs}`);
      assert.ok(Math.abs(ours - theirs) <= 0.03);
    });
  }

  test("LightLDA on ap at 100 topics reaches -9.20 by 50 sweeps and -8.75 by 400", async (t) => {
    const model = await trainTopics(readTokens("ap"), {
      topics: 100,
      iterations: 400,
      sampler: "lightlda",
      ...FIXED,
    });
    t.diagnostic(`${perTokenAt(model, 50)}, ${perTokenAt(model, 400)}`);
    assert.ok(perTokenAt(model, 50) >= -9.2 && perTokenAt(model, 400) >= -8.75);
  });

  for (const sampler of ["auto", "lightlda"]) {
    test(`20ng at 10,000 topics takes under 400 MB with ${sampler}`, async (t) => {
      const { report } = await trainTopics(readTokens("20ng"), { topics: 10_000, iterations: 1, sampler });
      t.diagnostic(`${report.peakBytes} bytes`);
      assert.ok(report.peakBytes < 400e6);
    });
  }

  for (const [corpus, least] of [
    ["ap", 0.18],
    ["20ng", 0.25],
  ]) {
    test(`the defaults give 20 topics of ${corpus} a mean NPMI of ${least}`, async (t) => {
      const { training, report } = await trainTopics(readTokens(corpus), { topics: 20 });
      t.diagnostic(`${mean(training.coherence)} after ${report.options.iterations} sweeps`);
      assert.ok(mean(training.coherence) >= least);
    });
  }

  for (const [file, language, ...together] of [
    ["xquad", "es", "estados", "unidos"],
    ["xquad", "de", "dschingis", "khan"],
    ["xquad", "ru", "европейского", "союза"],
    ["xquad", "zh", "大学"],
    ["xquad", "th", "โรงเรียน"],
    ["handbook", "fr", "paquet", "paquets"],
    ["handbook", "ja", "パッケージ"],
    ["handbook", "zh", "服务器"],
  ]) {
    test(`raw ${file} in ${language} is detected, and gives topics of its words`, async () => {
      const docs = readJsonLines(`text/${file}.jsonl.gz`).filter(({ lang }) => lang === language);
      const model = await trainTopics(
        docs.map(({ text }) => text),
        { topics: 20, iterations: 150 },
      );
      assert.equal(model.report.options.text.language, language);
      const lists = model.alpha.map((_, topic) =>
        model.topWords(topic, { count: 20 }).map(({ word }) => word),
      );
      assert.ok(lists.some((list) => together.every((word) => list.includes(word))));
    });
  }
});
