// A model that loads must then work, or refuse: every method is called, and its answer must be well formed.

import assert from "node:assert/strict";
import { dumpTopics, exportLightGbm } from "coppice/interop";
import { loadModel } from "coppice/predict";
import { unlessRefused } from "./verdict.js";

const WRITTEN = ["1.234", "$5", "<5", "POA", "3/4/24", "3. März 2024", "17:05", "WAHR", 20240601];

function cellFor({ type, categories }, dice) {
  if (dice.chance(0.15)) return null;
  if (type === "date") return new Date(dice.below(2e12));
  if (type === "text") return "the red fox and a slow green turtle 東京";
  if (type === "category") return categories?.length ? dice.pick(categories) : dice.below(70);
  return dice.pick([0, dice.below(10), dice.fraction(), dice.fraction() * 200 - 100]);
}

function assertShares(shares, count) {
  assert.equal(shares.length, count);
  const total = shares.reduce((sum, share) => sum + share, 0);
  assert.ok(Math.abs(total - 1) < 1e-4, `shares add up to ${total}`);
}

function treeUses(model, dice) {
  const rows = Array.from({ length: 9 }, () => model.features.map((feature) => cellFor(feature, dice)));
  const [row] = rows;
  return [
    () => assert.notEqual(model.predict(row), undefined),
    () => assert.equal(model.probabilities(row).length, model.classes.length),
    () => assert.deepEqual([...model.predictBatch([row], { output: "margin" })], model.margins(row)),
    () => model.predictBatch(rows),
    () => model.check(rows),
    () => model.predict(row.map(() => dice.pick(WRITTEN))),
    () => assert.equal(model.explain(row).contributions.length, model.features.length),
    () => model.explain(row, { scale: "output", top: 2 }),
    () => {
      const { low, high } = model.interval(row, { level: dice.fraction() });
      assert.ok(!(low > high), `${low} is above ${high}`);
    },
    () => assert.equal(model.predictBatch(rows, { output: "interval" }).length, 2 * rows.length),
    () => model.importance(),
    () => model.tree(dice.below(model.treeCount)),
    () => model.shapes?.(),
    () => exportLightGbm(model),
    async () => assert.deepEqual((await reopen(model)).margins(row), model.margins(row)),
  ];
}

function topicUses(model, dice) {
  const tokens = Array.from({ length: 12 }, () => dice.pick(model.vocabulary) ?? "word");
  const topic = dice.below(model.topics);
  return [
    () => assertShares(model.infer(tokens), model.topics),
    () => assertShares(model.infer(`${tokens.join(" ")} 東京都`), model.topics),
    () => assertShares(model.infer(""), model.topics),
    () => model.knownWords(tokens.join(" ")),
    () => assert.ok(model.topWords(topic, { relevance: 0.6 }).every(({ word }) => typeof word === "string")),
    () => assert.equal(model.topicTotals().length, model.topics),
    () => assert.deepEqual(model.wordTopicCounts().shape, [model.vocabulary.length, model.topics]),
    () => model.stats(),
    () => dumpTopics(model),
    async () => assert.deepEqual((await reopen(model)).infer(tokens), model.infer(tokens)),
  ];
}

/** What we save must open, so a refusal here is a fault. */
const reopen = (model) =>
  loadModel(model.save()).catch((cause) => {
    throw new Error("A saved model does not load.", { cause });
  });

export async function useModel(model, dice) {
  for (const use of (model.kind === "topics" ? topicUses : treeUses)(model, dice)) await unlessRefused(use);
}
