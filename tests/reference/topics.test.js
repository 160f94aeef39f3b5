import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { trainTopics } from "coppice";
import { readLdaC, readUci } from "coppice/interop";
import { mainTopics, nmi } from "../support/corpora.js";
import { LABELLED_TEXTS, readLabelled } from "../support/labelled-texts.js";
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
    test(`${corpus} at ${topics} topics reaches ${library}'s likelihood after 200 sweeps`, async (t) => {
      const model = await trainTopics(readTokens(corpus), { topics, iterations: 200, ...FIXED });
      const [ours, theirs] = [perTokenAt(model, 200), peerLikelihood(corpus, topics, library)];
      t.diagnostic(`${ours} against ${theirs}`);
      // The spectral start is worth a few hundredths; far more would mean that the two measure different things.
      assert.ok(ours >= theirs - 0.03 && ours <= theirs + 0.1);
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
    ["ap", 0.21],
    ["20ng", 0.26],
  ]) {
    test(`the defaults give 20 topics of ${corpus} a mean NPMI of ${least}`, async (t) => {
      const { training, report } = await trainTopics(readTokens(corpus), { topics: 20 });
      t.diagnostic(`${mean(training.coherence)} after ${report.options.iterations} sweeps`);
      assert.ok(mean(training.coherence) >= least);
      if (corpus !== "20ng") return;
      const agreement = nmi(mainTopics({ training, topics: 20 }), readLines("text/20ng.labels.txt.gz"));
      assert.ok(agreement >= 0.57, `NMI ${agreement}`);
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

describe("topics on labelled everyday texts", needsReference, () => {
  test("the defaults agree with the labels better than NMF and k-means, and with another seed", async (t) => {
    const [scores, agreements] = [[], []];
    for (const name of LABELLED_TEXTS) {
      const { texts, labels, topics } = readLabelled(name);
      const found = [];
      for (const seed of [0, 1]) found.push(mainTopics(await trainTopics(texts, { topics, seed })));
      const peers = readJson("everyday/reference.json").texts[name];
      scores.push(nmi(found[0], labels));
      agreements.push(nmi(found[0], found[1]));
      t.diagnostic(`${name}: NMI ${scores.at(-1)}, agreement ${agreements.at(-1)}`);
      assert.ok(scores.at(-1) >= Math.max(peers["nmf nmi"], peers["kmeans nmi"]) - 0.02, name);
    }
    assert.ok(mean(scores) >= 0.66 && mean(agreements) >= 0.85);
  });

  test("auto is within a factor of two of the labels on three corpora of four", async (t) => {
    const ratios = [];
    for (const { texts, topics } of LABELLED_TEXTS.map((name) => readLabelled(name))) {
      ratios.push((await trainTopics(texts, { topics: "auto", iterations: 1 })).topics / topics);
    }
    t.diagnostic(ratios.join(", "));
    assert.ok(ratios.filter((ratio) => ratio >= 0.5 && ratio <= 2).length >= 3);
  });

  test("ten seeded topics of the titles each hold mostly their tag", async () => {
    const { texts, labels } = readLabelled("titles");
    // The tags are named c1 to c20, and these are the first ten.
    const words =
      "wordpress blog,oracle plsql,svn subversion,apache htaccess,excel vba,matlab matrix,visual studio,cocoa objective,mac osx,bash shell";
    const seeds = Object.fromEntries(words.split(",").map((pair, at) => [`c${at + 1}`, pair.split(" ")]));
    const found = mainTopics(await trainTopics(texts, { topics: 20, seeds }));
    for (const [topic, tag] of Object.keys(seeds).entries()) {
      const held = labels.filter((_, document) => found[document] === topic);
      assert.ok(held.filter((label) => label === tag).length > held.length / 2, tag);
    }
  });
});
