import assert from "node:assert/strict";
import { test } from "node:test";
import { loadModel, tokenize, trainTopics } from "coppice";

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

test("a theme that fills most of the corpus keeps its words, and those of every document are named", async () => {
  for (const percent of [60, 90]) {
    const docs = Array.from({ length: 200 }, (_, at) =>
      at % 100 < percent ? `Hello, refund card payment item${at % 20}` : `Hello, parcel late item${at % 20}`,
    );
    const { vocabulary, report } = await trainTopics(docs, { topics: 2, iterations: 1 });
    assert.deepEqual(vocabulary.slice(0, 3), ["card", "payment", "refund"]);
    assert.match(report.warnings.find(({ code }) => code === "COMMON_WORDS").message, /: "hello"\. Set/);
  }
});

test("a stop word stays where it is written as a name", async () => {
  assert.equal(await words("The US and the U.S. asked WHO about IT"), "us us asked who it");
  assert.equal(await words("Tell us who did it. It is NOT good. A plan."), "tell good plan");
  assert.equal(await words("TELL US WHO DID IT"), "tell");
  assert.equal(await words("vitamin A, vitamin c or vitamin D"), "vitamin a vitamin c vitamin d");
  assert.equal(await words("Das ist Vitamin C und nicht Vitamin E"), "vitamin c vitamin e");
  assert.equal(await words("the server is down"), "server down");
});

test("text without its stop words gets no other language's list", async () => {
  const languagesOf = async (lines) => {
    const docs = Array.from({ length: 120 }, (_, at) => `${lines[at % lines.length]} item${at % 20}`);
    return (await trainTopics(docs, { topics: 2, iterations: 1 })).report.options.text.languages;
  };
  const english = [
    "mac os crash",
    "amazon com order",
    "macbook pro battery",
    "los angeles van",
    "health care",
  ];
  assert.deepEqual(await languagesOf(english), ["en"]);
  assert.equal(
    await languagesOf(["größe falsch", "lieferung spät", "in ordnung", "paket beschädigt"]),
    undefined,
  );
  assert.equal(await languagesOf(["доставка быстрая", "качество плохое"]), undefined);
  assert.deepEqual(await languagesOf(["sehr gut", "zu teuer", "schnelle lieferung", "kaputt"]), ["de"]);
  const mixed = ["this is the best of them", "it was late and cold", "la comida es muy buena pero cara"];
  assert.deepEqual(await languagesOf(mixed), ["en", "es"]);
});

test("a stop word may be several words, with phrases on or off", async () => {
  const docs = Array.from({ length: 30 }, (_, at) => `the United States and item${at}`);
  docs.push("united team", "many states", "Sent from my iPhone", "my iphone");
  for (const phrases of [true, false]) {
    const text = { phrases, extraStopWords: ["United States", "sent from my iphone"] };
    const first = await trainTopics(docs, { topics: 2, iterations: 1, text });
    assert.equal(first.stats().tokens, 34);
    const second = await trainTopics(docs, { iterations: 1, continueFrom: await loadModel(first.save()) });
    assert.equal(second.stats().tokens, 34);
    assert.deepEqual(second.knownWords("United States; united. States"), ["united", "states"]);
    assert.deepEqual(second.knownWords(["states", "United", "states", "team"]), ["states", "team"]);
  }
  const extraStopWords = ["COVID-19", "McDonald's", "Thanks, Ann"];
  assert.equal(
    await words("covid-19 covid McDonald's burger. Thanks, Ann", { extraStopWords }),
    "covid burger",
  );
  assert.equal(await words("猫。服务器很好", { extraStopWords: ["服务器", "很好"] }), "猫");
});

test("foreign names stay whole in Chinese, and verb stems are no words in Japanese", async () => {
  assert.ok((await tokenize("他住在弗雷斯诺的市中心")).includes("弗雷斯诺"));
  assert.equal(await words("道具が含まれます。".repeat(4)), "道具 道具 道具 道具");
});

test("a very long document is read whole", async () => {
  const model = await trainTopics(["apple banana cherry ".repeat(20_000)], { topics: 1, iterations: 1 });
  assert.deepEqual(model.stats().tokens, 60_000);
  assert.equal(model.vocabulary.length, 3);
});
