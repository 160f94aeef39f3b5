import assert from "node:assert/strict";
import { test } from "node:test";
import { tokenize, trainTopics } from "coppice";

const words = async (text, options) => (await tokenize(text, options)).join(" ");

test("English loses its function words, numbers and links, and keeps short content words", async () => {
  const text =
    "The company’s AI won't use 5G in 2024: see https://example.com/a?b=c, __proto__ or constructor.";
  assert.equal(await words(text), "company ai use 5g see __proto__ constructor");
  const content = "bill fire interest system computer price back name side amount state work world time";
  assert.equal(await words(content), content);
});

test("spellings of one word become one", async () => {
  assert.equal(await words("café CAFE\u0301 ｃａｆé ca\u00adfé"), "café café café café");
  assert.equal(await words("l'école qu’il İstanbul", { stopWords: false }), "école il istanbul");
});

for (const [language, text, kept, dropped] of [
  ["zh", "我们在北京的大学学习经济和历史。", ["北京", "经济", "历史"], "的"],
  ["ja", "私は東京の大学でコンピュータを勉強します。", ["東京", "大学", "コンピュータ"], "は"],
  ["th", "นักเรียนไปโรงเรียนและดื่มน้ำในตอนเช้า", ["โรงเรียน", "น้ำ"], "และ"],
  ["hi", "भारत की राजधानी दिल्ली है और घर सुंदर है।", ["भारत", "राजधानी", "दिल्ली", "घर"], "की"],
  ["ru", "Москва и Волга не на севере России.", ["москва", "волга", "россии"], "не"],
  ["de", "Das Recht und die Ordnung sind nicht von Gott.", ["recht", "ordnung", "gott"], "und"],
  ["es", "Los niños están en la escuela y el parque.", ["niños", "escuela", "parque"], "están"],
]) {
  test(`${language} is detected and gives real words, in training and afterwards`, async () => {
    const tokens = await tokenize(text);
    assert.ok(kept.every((word) => tokens.includes(word)) && !tokens.includes(dropped), tokens.join(" "));
    const model = await trainTopics([text], { topics: 1, iterations: 1 });
    assert.equal(model.report.options.text.language, language);
    assert.deepEqual(model.knownWords(text), tokens);
  });
}

test("words that the segmenter breaks up are mended", async () => {
  assert.equal(await words("ディストリビューションの版"), "ディストリビューション 版");
  const tokens = await tokenize("服务器很好。猫，狗。".repeat(6));
  assert.ok(tokens.includes("服务器") && tokens.includes("猫"), tokens.join(" "));
});

test("stop words can be replaced, extended or switched off", async () => {
  assert.equal(await words("a cat and the Dog", { stopWords: false }), "a cat and the dog");
  assert.equal(await words("the cat and the Dog", { stopWords: new Set(["DOG"]) }), "the cat and the");
  assert.equal(await words("the cat and the Dog", { extraStopWords: ["cat"].values() }), "dog");
  assert.equal(await words("die war", { language: "de-CH" }), "");
});

test("phrases join words that belong together, but not across punctuation", async () => {
  const docs = Array.from({ length: 30 }, (_, at) => `item${at} in New York, and zone${at}`);
  const text = { phrases: true };
  const model = await trainTopics([...docs, "new shoes from york"], { topics: 2, text });
  assert.deepEqual(model.knownWords("New York; new. York"), ["new york", "new", "york"]);
  assert.deepEqual(model.knownWords(["new", "york"]), ["new york"]);
});

test("the frequency filters scale with the corpus, and can be set", async () => {
  const docs = Array.from({ length: 600 }, (_, at) => `everyday rare${at} word${at % 20}`);
  const size = async (corpus, text) => (await trainTopics(corpus, { iterations: 1, text })).vocabulary.length;
  assert.equal(await size(docs.slice(0, 10)), 21);
  assert.equal(await size(docs), 20);
  assert.equal(await size(docs, { minDocuments: 1, maxDocumentShare: 1 }), 621);
  assert.equal(await size(docs, { maxWords: 5 }), 5);
});

test("a very long document is read whole", async () => {
  const model = await trainTopics(["apple banana cherry ".repeat(20_000)], { topics: 1, iterations: 1 });
  assert.deepEqual(model.stats().tokens, 60_000);
  assert.equal(model.vocabulary.length, 3);
});
