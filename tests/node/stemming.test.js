import assert from "node:assert/strict";
import { test } from "node:test";
import { inferTopics, tokenize, trainBoostedTrees, trainTopics } from "coppice";
import { loadModel } from "coppice/predict";
import { packageNotices } from "../../pkg-scripts/notices.js";

const words = async (text, options) => (await tokenize(text, { stem: true, ...options })).join(" ");
const train = async (corpus, text, options) =>
  loadModel((await trainTopics(corpus, { topics: 1, iterations: 1, text, ...options })).save());
const countsOf = (model) => Object.fromEntries(model.topWords(0).map(({ word, count }) => [word, count]));

test("forms count as one word, shown by the commonest", async () => {
  assert.equal(await words("refunds refunded refunded refund"), "refunded refunded refunded refunded");
  assert.equal(await words("new news being beings C++"), "new news beings c++");
  assert.equal(await words("Das Haus und die Häuser in den Häusern, ein Haus"), "haus haus haus haus");
});

test("each language's stemmer joins two of its forms", async () => {
  const pairs = `en:run,running es:gato,gatos fr:cheval,chevaux de:buch,bücher pt:gato,gatos it:gatto,gatti
    nl:boek,boeken sv:bil,bilarna da:bil,bilerne no:bil,bilene fi:talo,talossa hu:könyv,könyvek
    ro:informație,informații tr:kitap,kitaplar id:baca,membaca ru:книга,книги uk:книга,книгою bg:град,градове
    el:άνθρωπος,άνθρωποι ar:كتاب,الكتاب hi:किताब,किताबें`;
  for (const [language, word, form] of pairs.split(/\s+/).map((pair) => pair.split(/[:,]/))) {
    assert.equal(await words(`${word} ${word} ${form}`, { language }), `${word} ${word} ${word}`);
  }
});

test("the frequency filters and the caller's stop words see the forms as one", async () => {
  const model = await train(["parcel late", "parcels", "box"], { stem: true, minDocuments: 2 });
  assert.deepEqual(countsOf(model), { parcel: 2 });
  const extraStopWords = ["refunds", "gift cards"];
  assert.equal(await words("refunded fee, gift card, card", { extraStopWords }), "fee card");
});

test("a saved model reads the forms in text, tokens and counts", async () => {
  const tokens = [["Cats", "Cats", "cat"], ["dog"]];
  const counts = {
    format: "dense",
    values: [2, 1, 0, 0, 0, 1],
    shape: [2, 3],
    names: ["Cats", "cat", "dog"],
  };
  for (const corpus of [tokens, counts]) {
    const model = await train(corpus, { stem: true });
    assert.deepEqual(countsOf(model), { Cats: 3, dog: 1 });
    assert.deepEqual(model.knownWords("A cat, CATS"), ["Cats", "Cats"]);
    assert.deepEqual(model.knownWords(["Cat"]), ["Cats"]);
    const { perplexity } = await inferTopics(model, { ...counts, values: [0, 2, 0], shape: [1, 3] });
    assert.ok(Number.isFinite(perplexity));
    assert.deepEqual(countsOf(await train(corpus, undefined, { continueFrom: model })), countsOf(model));
  }
});

test("a phrase is shown as it is most often written, and is read in all its forms", async () => {
  const docs = Array.from({ length: 200 }, (_, at) => (at < 8 ? "United States" : `item${at}`));
  docs.push("united state", ...Array(9).fill("unit, state"));
  const first = await train(docs, { stem: true, phrases: true });
  const second = await train(["uniting states"], undefined, { continueFrom: first });
  assert.equal(countsOf(first)["united states"], 9);
  assert.deepEqual(countsOf(second), { "united states": 1 });
  for (const model of [first, second]) {
    assert.deepEqual(model.knownWords("unit states. States"), ["united states", "state"]);
    assert.deepEqual(model.knownWords(["United", "state"]), ["united states"]);
  }
});

test("continueFrom keeps each word as it was shown, and learns new forms", async () => {
  const first = await train(["charge charge charges", "fee"], { stem: true });
  const second = await train(["charging charging charged cards cards card"], undefined, {
    continueFrom: first,
  });
  assert.deepEqual(countsOf(second), { charge: 3, cards: 3 });
  assert.deepEqual(second.knownWords("charges charging card"), ["charge", "charge", "cards"]);
  const third = await train(["fee charge"], { extraStopWords: ["charged"] }, { continueFrom: second });
  assert.deepEqual(third.knownWords("charges charge fee"), ["fee"]);
  await assert.rejects(train(["fee"], { stem: false }, { continueFrom: first }), {
    code: "INVALID_OPTION",
    message: /text\.stem must be true/,
  });
});

test("each language of a mixed corpus has its own stemmer", async () => {
  const docs = ["the payment and the payment of the payments", "das Buch und das Buch und die Bücher"];
  assert.deepEqual(countsOf(await train(docs, { stem: true })), { payment: 3, buch: 3 });
});

test("a text column is stemmed in the language that it is in", async () => {
  const rows = Array.from({ length: 120 }, (_, at) => ({
    note: `Das ist nicht ${at % 2 ? "Haus" : "Buch"} und Ding${at}`,
    label: at % 2 ? "house" : "book",
    other: `这是我的猫 ${at}`,
  }));
  rows.push({ ...rows[1], note: "die Häuser" }, { ...rows[0], note: "die Bücher" });
  const options = {
    target: "label",
    rounds: 10,
    text: { stem: true },
    types: { note: "text", other: "text" },
  };
  const trained = await trainBoostedTrees(rows, options);
  const model = await loadModel(trained.save());
  const predicted = ["Häuser", "Bücher"].map((note) => model.predict({ note, other: "猫" }));
  assert.deepEqual(predicted, ["house", "book"]);
  assert.equal(trained.report.warnings.find(({ code }) => code === "NO_STEMMER").column, "other");
});

test("a language without a stemmer is named", async () => {
  for (const [text, language, message] of [
    ["kot", "pl", /no stemmer for pl\. .* one of en, es/],
    ["我们的猫", undefined, /no stemmer for zh/],
    ["книга книги", undefined, /cannot tell the language.*text\.language/],
  ]) {
    await assert.rejects(words(text, { language }), { code: "INVALID_OPTION", message });
  }
});

test("the notices hold the licences of the stop lists and of Snowball", () => {
  const [orama, porter, stopword] = packageNotices(
    ["@orama/stemmers", "porter2", "stopword"].map((name) => `node_modules/${name}/index.js`),
  );
  assert.match(orama, /OramaSearch.*Martin Porter/s);
  assert.match(porter, /Permission is hereby granted.*Martin Porter/s);
  assert.match(stopword, /Gene Diaz.*Peter Graham/s);
});
