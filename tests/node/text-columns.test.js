// What boosted models learn from text, mostly through their linear part.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, trainBoostedTrees } from "coppice";
import { generate, normal, pick, typesOf } from "../support/tables.js";
import { EFFECTS, scoredText, someWords, themedText, WORDS } from "../support/texts.js";

const boost = (rows, options) => trainBoostedTrees(rows, { target: "y", seed: 1, ...options });
const metricsOf = async (model, rows) => (await evaluate(model, rows)).metrics;
const share = (rows, holds) => rows.filter(holds).length / rows.length;

/** Trains on `count` rows that `make` gives, and scores on others. */
async function tried(count, make, options) {
  const [model, rows] = [await boost(generate(count, make), options), generate(1000, make, 2)];
  return { model, rows, ...(await metricsOf(model, rows)) };
}

test("many classes are learned from thinly spread words, with calibrated probabilities", async () => {
  for (const options of [{}, { rounds: 30 }, { validation: { fraction: 0.2 } }]) {
    const { model, rows, accuracy } = await tried(1000, (random) => themedText(random, 12), options);
    // A twentieth of the texts has no word of its theme, and a fifth only one.
    assert.ok(accuracy > 0.72, `${accuracy}`);
    const confidence =
      rows.reduce((sum, row) => sum + Math.max(...model.probabilities(row)), 0) / rows.length;
    assert.ok(Math.abs(confidence - accuracy) < 0.05, `${confidence} against ${accuracy}`);
  }
});

test("a rare class gets the probabilities that it was drawn with", async () => {
  const make = (random) => {
    const { text, score } = scoredText(random);
    const chance = 1 / (1 + Math.exp(3 - 2 * score));
    return { text, chance, y: random() < chance };
  };
  const { model, rows } = await tried(4000, make, { exclude: ["chance"] });
  const error =
    rows.reduce((sum, row) => sum + Math.abs(model.probability(row) - row.chance), 0) / rows.length;
  assert.ok(error < 0.05, `${error}`);
});

test("an unseen form of a word predicts like the word", async () => {
  const make = (random) => {
    const y = random() < 0.5;
    const stem = pick(random, y ? WORDS.slice(0, 20) : WORDS.slice(20, 40));
    return { text: [stem, ...someWords(random, 3, WORDS.slice(40))].join(" "), y };
  };
  const model = await boost(generate(600, make));
  const forms = WORDS.slice(0, 40).map((word, at) => ({ text: `${word}ing`, y: at < 20 }));
  assert.ok((await metricsOf(model, forms)).accuracy > 0.92);
});

test("emoji, names with signs, single letters and scripts without spaces are told apart", async () => {
  const pairs = [
    ["👍", "👎"],
    ["C++", "C#"],
    ["vitamin C", "vitamin D"],
    ["我想要退款因为坏了", "我想要感谢因为好了"],
    ["ขอคืนเงินด้วยครับ", "ขอบคุณมากครับ"],
  ];
  for (const pair of pairs) {
    const make = (random) => {
      const y = random() < 0.5;
      return { text: `${someWords(random, 6).join(" ")} ${pair[+y]}`, y };
    };
    assert.ok((await tried(200, make)).accuracy > 0.98, pair.join());
  }
});

test("every loss learns from two texts beside a number, and leaves out a third that is noise", async () => {
  const make = (random) => {
    const [title, body, x] = [scoredText(random), scoredText(random, WORDS.slice(200, 280)), normal(random)];
    const y = 20 + 2 * title.score + body.score + 3 * x + 0.3 * normal(random);
    return { junk: scoredText(random).text, title: title.text, x, body: body.text, y };
  };
  for (const loss of ["squared", "absolute", "huber", "poisson", "tweedie"]) {
    const { model, r2 } = await tried(1000, make, { loss });
    // The number alone explains 0.64, and it and the title 0.92.
    assert.ok(r2 > 0.95, `${loss}: ${r2}`);
    assert.equal(model.importance().at(-1).gain, 0, loss);
    const order = model.importance().map(({ feature }) => feature);
    if (loss === "squared") assert.deepEqual(order, ["x", "title", "body", "junk"]);
  }
  const { model, rows, r2 } = await tried(1000, make, { loss: "quantile", quantile: 0.8 });
  const below = share(rows, (row) => row.y < model.predict(row));
  assert.ok(r2 > 0.9 && Math.abs(below - 0.8) < 0.07, `${r2}, ${below}`);
});

test("texts are ranked within their queries", async () => {
  const make = (random) => {
    const { text, score } = scoredText(random);
    return { text, query: Math.floor(60 * random()), y: Math.max(0, Math.round(1.5 + score)) };
  };
  assert.ok((await tried(900, make, { group: "query", task: "ranking" }))["ndcg@5"] > 0.93);
});

test("a text of noise beside useful numbers changes no prediction", async () => {
  const make = (random) => {
    const [x, z] = [normal(random), normal(random)];
    return { x, z, note: someWords(random, 10).join(" "), y: 2 * x + x * z + 0.5 * normal(random) };
  };
  for (const options of [{}, { rounds: 40 }]) {
    const { model, rows } = await tried(600, make, options);
    const without = await boost(generate(600, make), { ...options, exclude: ["note"] });
    assert.deepEqual(model.predictBatch(rows), without.predictBatch(rows));
    assert.ok(model.save().length < without.save().length + 200);
  }
});

test("one word that settles the target is found, however long the text", async () => {
  const make = (random) => {
    const has = random() < 0.4;
    return {
      text: [...someWords(random, 3 + 25 * random()), has ? "refund" : ""].join(" "),
      y: has ? 10 : 0,
    };
  };
  assert.ok((await tried(500, make, { task: "regression" })).r2 > 0.99);
});

test("rows count by their weights", async () => {
  const rows = generate(1200, (random) => {
    const [{ text, score }, isTrusted] = [scoredText(random), random() < 0.5];
    return { text, weight: isTrusted ? 1000 : 1, y: isTrusted ? score : -score };
  });
  const trusted = rows.filter(({ weight }) => weight > 1);
  assert.ok((await metricsOf(await boost(rows, { weight: "weight" }), trusted)).r2 > 0.9);
});

test("short phrases stay text as the table grows, and keep what is particular to each", async () => {
  const make = (random) => {
    const [first, second] = [pick(random, WORDS.slice(0, 25)), pick(random, WORDS.slice(25, 50))];
    const isOdd = first === WORDS[0] && second === WORDS[25];
    return { title: `${first} ${second}`, y: EFFECTS.get(first) + EFFECTS.get(second) + (isOdd ? 5 : 0) };
  };
  const [few, many] = [await tried(400, make), await tried(4000, make)];
  assert.deepEqual([few.model, many.model].map(typesOf), [{ title: "text" }, { title: "text" }]);
  assert.ok(many.r2 > Math.max(few.r2, 0.995), `${few.r2}, ${many.r2}`);
  assert.ok(
    many.model.predict({ title: `${WORDS[0]} ${WORDS[25]}` }) >
      EFFECTS.get(WORDS[0]) + EFFECTS.get(WORDS[25]) + 4,
  );
});

test("a handful of examples is enough to learn from", async () => {
  const texts = {
    billing: [
      "refund my last payment",
      "charged twice this month",
      "wrong amount on invoice",
      "payment was declined",
    ],
    login: [
      "cannot reset my password",
      "locked out of account",
      "login page keeps failing",
      "forgot the password again",
    ],
  };
  const rows = Object.entries(texts).flatMap(([y, list]) => list.map((text) => ({ text, y })));
  const model = await boost(rows, { types: { text: "text" } });
  const answers = ["refunds for payments", "my passwords"].map((text) => model.predict({ text }));
  assert.deepEqual(answers, ["billing", "login"]);
});

test("words that the option text leaves out have no effect", async () => {
  const make = (random) => {
    const { text, score } = scoredText(random);
    return { text: `${text}, ${score > 0 ? "approved by us 批准" : ""}`, y: score > 0 };
  };
  const rows = generate(400, make);
  const stopped = await boost(rows, { text: { extraStopWords: ["approved", "by us", "批准"] } });
  const { text } = scoredText(() => 0.3);
  assert.deepEqual(stopped.margins({ text: `${text} approved by us 批准` }), stopped.margins({ text }));
  const limited = await boost(rows, {
    text: { maxWords: 40, extraStopWords: ["approved", "by us", "批准"] },
  });
  const empty = limited.margins({ text: "" })[0];
  const heeded = WORDS.filter((word) => limited.margins({ text: word })[0] !== empty);
  assert.ok(heeded.length > 10 && heeded.length <= 40, `${heeded.length}`);
});
