import assert from "node:assert/strict";
import { test } from "node:test";
import { trainTopics } from "coppice";

const ONE = { topics: 1, iterations: 1 };
/** Each text has `word` between other words, which vary. */
const around = (word, others) =>
  Array.from({ length: 40 }, (_, at) => {
    const rest = others.map((_, place) => others[(at + place * (1 + (at % 6))) % others.length]);
    return rest.toSpliced(at % 5, 0, at % 2 ? word : "").join("");
  });
const CHINESE = "系统 文件 用户 网络 软件 数据 时间 问题 版本 命令 设备 目录 地址".split(" ");
const THAI = "บริษัท ประเทศ ตลาด รัฐบาล กฎหมาย ภาษา ดนตรี อากาศ อาหาร ปัญหา สังคม ถนน เมือง".split(" ");

test("the halves of a word that the segmenter lacks are joined, also in a continued model", async () => {
  for (const [word, others, language] of [
    ["内核", CHINESE, "zh"],
    ["เครือข่าย", THAI, "th"],
  ]) {
    const corpus = around(word, others);
    const model = await trainTopics(corpus, { ...ONE, text: { language, maxDocumentShare: 1 } });
    assert.deepEqual(model.vocabulary.toSorted(), [word, ...others].sort());
    const next = await trainTopics(corpus.slice(0, 2), { ...ONE, continueFrom: model });
    assert.equal(next.topWords(0, { count: 99 }).find((one) => one.word === word).count, 1);
  }
});

test("the words of set phrases stay apart", async () => {
  const phrases = ["บริษัทประเทศ", "ตลาดรัฐบาล", "กฎหมายภาษา", "ไฟดนตรี"];
  const corpus = Array.from({ length: 48 }, (_, at) => phrases[at % 4] + phrases[(at >> 2) % 4]);
  const { vocabulary } = await trainTopics(corpus, { ...ONE, text: { language: "th" } });
  assert.ok(THAI.slice(0, 6).every((word) => vocabulary.includes(word)));
});

test("the units of dates are dropped with their numbers", async () => {
  const { vocabulary } = await trainTopics(around("1990年5月，", CHINESE), {
    ...ONE,
    text: { language: "zh" },
  });
  assert.deepEqual(vocabulary.toSorted(), CHINESE.toSorted());
});

test("a seed is found inside the word that it was joined into", async () => {
  const options = { topics: 2, text: { language: "th" }, seeds: { networks: ["ข่าย"] } };
  const model = await trainTopics(around("เครือข่าย", THAI), options);
  assert.ok(model.topWords(0, { count: 99 }).some(({ word, count }) => word === "เครือข่าย" && count === 20));
});

test("German function words are no topic words", async () => {
  const text = "Laut Polizei wurden mehrere Autos gestohlen, und der 23-Jährige sei zudem geflohen.";
  const { vocabulary } = await trainTopics([text], { ...ONE, text: { language: "de" } });
  assert.deepEqual(vocabulary.toSorted(), ["autos", "geflohen", "gestohlen", "polizei"]);
});
