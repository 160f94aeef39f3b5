import assert from "node:assert/strict";
import { test } from "node:test";
import { loadModel, matchTopics, trainTopics } from "coppice";
import { mainTopics, plantedCorpus, shortAnswers } from "../support/corpora.js";

const { docs } = shortAnswers();
const themeOf = (model, topic) => model.topWords(topic).find(({ word }) => word[0] === "t").word[1];
const seeds = { third: ["t3w7", "t3w9"], first: ["T1W12"] };
const seeded = await trainTopics(docs, { topics: 5, seeds });

const tickets = Array.from({ length: 90 }, (_, at) => {
  const [opening, ending] = [
    ["Hello", "Urgent", "Question", "Sorry", "Help"][at % 5],
    ["today", "please"][at % 2],
  ];
  const body = ["my Credit Card was declined", "the proof of delivery is missing", "password, login, reset"][
    at % 3
  ];
  return `${opening}: ${body}. ${ending}`;
});

test("seeded topics come first and have their names, under every sampler", async () => {
  assert.deepEqual(seeded.names.slice(0, 2), ["third", "first"]);
  assert.deepEqual(
    [0, 1].map((topic) => themeOf(seeded, topic)),
    ["3", "1"],
  );
  assert.deepEqual([2, 3, 4].map((topic) => themeOf(seeded, topic)).sort(), ["0", "2", "4"]);
  for (const sampler of ["gibbs", "dense", "sparse", "lightlda"]) {
    const model = await trainTopics(plantedCorpus(), { topics: 4, seeds, sampler, iterations: 30 });
    assert.deepEqual(
      [0, 1].map((topic) => themeOf(model, topic)),
      ["3", "1"],
      sampler,
    );
  }
});

test("a word may seed several topics, and seeds set the least count", async () => {
  const shared = { a: ["any1", "t4w1", "t4w2"], b: ["any1", "t2w1", "t2w2"] };
  const model = await trainTopics(docs, { topics: "auto", seeds: shared });
  assert.deepEqual([model.topics, themeOf(model, 0), themeOf(model, 1)], [5, "4", "2"]);
  const many = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`n${at}`, [`t0w${at + 1}`]]));
  assert.deepEqual((await trainTopics(docs, { seeds: many })).names, Object.keys(many));
});

test("a seed is read as the documents are, and a phrase counts only where its words follow each other", async () => {
  const corpus = [...tickets, "card, password, login, credit, reset"];
  for (const phrases of [false, true]) {
    const options = {
      topics: 3,
      seeds: { billing: ["CREDIT card"], parcels: ["delivery"] },
      text: { phrases },
    };
    const found = mainTopics(await trainTopics(corpus, options));
    assert.deepEqual([...found.slice(0, 3), found.at(-1)], [0, 1, 2, 2]);
  }
});

test("seeds that the corpus lacks get a warning, and a topic with no other an error", async () => {
  const { report } = await trainTopics(tickets, {
    topics: 3,
    seeds: { billing: ["card", "invoice", "gift card"] },
  });
  assert.match(
    report.warnings.find(({ code }) => code === "UNKNOWN_SEEDS").message,
    /"billing": "invoice", "gift card"/,
  );
  for (const [options, message] of [
    [{ seeds: { billing: ["invoice", "the"] } }, /none of the seeds of "billing"/],
    [{ seeds: { a: ["card"], b: ["login"] }, topics: 1 }, /2 topics/],
    [{ seeds: { other: ["card"] }, continueFrom: seeded }, /"other"/],
    ...[{ a: "card" }, { a: [] }, [["card"]], new Map([["a", ["card"]]])].map((bad) => [
      { seeds: bad },
      /"seeds"/,
    ]),
  ]) {
    await assert.rejects(trainTopics(tickets, options), { code: "INVALID_OPTION", message });
  }
});

test("labels are the corpus's own phrases, and are saved", async () => {
  const model = await trainTopics(tickets, { topics: 3 });
  const [billing, parcels, access] = mainTopics(model).map((topic) => model.names[topic]);
  assert.match(billing, /credit card/);
  assert.match(parcels, /proof of delivery/);
  assert.equal(access, "login, password, reset");
  assert.deepEqual((await loadModel(model.save())).names, model.names);
});

test("a phrase that few documents have stays out of the file, and no two topics share a name", async () => {
  const model = await trainTopics(["Anna Berg has cancer", "Anna Berg is ill", "the late parcel"], {
    topics: 6,
  });
  assert.doesNotMatch(new TextDecoder().decode(model.save()), /anna berg/i);
  assert.equal(new Set(model.names).size, 6);
});

test("saved names come back, outlast another save, and stay with their topics in continueFrom", async () => {
  const named = await loadModel(seeded.save({ names: ["Refunds", "first", "", "", "Other"], metadata: 7 }));
  const expected = ["Refunds", "first", seeded.names[2], seeded.names[3], "Other"];
  assert.deepEqual([named.names, named.metadata], [expected, 7]);
  assert.deepEqual((await loadModel(named.save())).names, expected);
  const renamed = docs.map((tokens) => tokens.map((word) => word.replace(/w1$/, "new")));
  const next = await trainTopics(renamed, {
    continueFrom: named,
    seeds: { Other: [`t${themeOf(named, 4)}w2`] },
  });
  assert.deepEqual(
    [0, 1, 4].map((topic) => next.names[topic]),
    ["Refunds", "first", "Other"],
  );
  assert.match(next.names[2], /new/);
  for (const names of [["one"], "abcde", [1, 2, 3, 4, 5], new Array(5)]) {
    assert.throws(() => seeded.save({ names }), { code: "INVALID_OPTION", message: /names/ });
  }
});

test("matchTopics finds each topic in another training, by the cosine of their counts", async () => {
  const after = await trainTopics(shortAnswers({ seed: 1, themes: 4 }).docs, { topics: 4 });
  const countsOf = (model, topic) =>
    new Map(model.topWords(topic, { count: 999 }).map(({ word, count }) => [word, count]));
  for (const [from, { topic, similarity }] of matchTopics(seeded, after).entries()) {
    const [a, b] = [countsOf(seeded, from), countsOf(after, topic)];
    const product = [...a].reduce((sum, [word, count]) => sum + count * (b.get(word) ?? 0), 0);
    assert.ok(Math.abs(similarity - product / Math.hypot(...a.values()) / Math.hypot(...b.values())) < 1e-12);
    if (themeOf(seeded, from) === "4") assert.ok(similarity < 0.2);
    else assert.equal(themeOf(after, topic), themeOf(seeded, from));
  }
  assert.throws(() => matchTopics(seeded, {}), { code: "INVALID_MODEL" });
});

test("with stem, a seed may be a form that the corpus lacks", async () => {
  const options = { topics: 3, text: { stem: true } };
  const model = await trainTopics(tickets, { ...options, seeds: { a: ["Deliveries"], b: ["credit cards"] } });
  assert.deepEqual(mainTopics(model).slice(0, 3), [1, 0, 2]);
  await assert.rejects(trainTopics(tickets, { ...options, seeds: { a: ["invoices"] } }), /none of the seeds/);
});

test("a label keeps a verb's particle and the end of a name", async () => {
  const bodies = ["cannot top up", "my top-up", "cannot log in", "Mac OS X", "on Mac OS X", "stuck in"];
  const corpus = Array.from({ length: 120 }, (_, at) => `${at % 24 === 4 ? "Mac OS" : bodies[at % 6]} ${at}`);
  const { names } = await trainTopics(corpus, { topics: 4 });
  assert.deepEqual(names.toSorted(), ["log in", "mac os x", "stuck", "top up"]);
});
