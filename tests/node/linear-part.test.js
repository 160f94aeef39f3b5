// A model with a linear part predicts, explains, saves, shrinks and continues like any other.

import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, loadDataset, loadModel, predictTable, prepareDataset, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { exportLightGbm } from "coppice/interop";
import { putTogether, takeApart } from "../fuzz/container.js";
import { assertClose } from "../support/assert-close.js";
import { assertSameBytes, csvOf, generate, inBatches, normal, refused } from "../support/tables.js";
import { EFFECTS, scoredText, themedText, WORDS } from "../support/texts.js";

const boost = (rows, options) => trainBoostedTrees(rows, { target: "y", seed: 1, ...options });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const hasLinearPart = (model) => Buffer.from(model.save()).includes("TEXT");

const TARGETS = {
  count: (value) => Math.round(Math.exp(1 + value / 2)),
  binary: (value) => value > 0,
  classes: (value) => (value > 0.6 ? "high" : value > -0.6 ? "middle" : "low"),
};
const table = (count, targetOf, seed, words) =>
  generate(
    count,
    (random) => {
      const [{ text, score }, x] = [scoredText(random, words), normal(random)];
      return { x, text: random() < 0.03 ? null : text, y: targetOf(score + x / 2) };
    },
    seed,
  );

for (const [name, targetOf] of Object.entries(TARGETS)) {
  test(`every way of predicting and explaining agrees: ${name}`, async () => {
    const trained = await boost(table(600, targetOf), name === "count" ? { loss: "poisson" } : {});
    assert.ok(hasLinearPart(trained));
    const model = await loadModel(trained.save());
    assertSameBytes(model, trained);
    const odd = [`${WORDS[0]} ${WORDS[1]}`, `${WORDS[2]}s ${WORDS[2]}s 👍 我想要退款 คืนเงิน`, "", "?!"];
    const rows = [...table(1100, targetOf, 2), ...odd.map((text) => ({ x: 0, text }))];
    const margins = rows.flatMap((row) => trained.margins(row));
    const linked = rows.flatMap((row) => (model.classes ? model.probabilities(row) : model.predict(row)));
    for (const [output, expected] of [
      ["margin", margins],
      [model.classes ? "probability" : "value", linked],
    ]) {
      assertClose([...model.predictBatch(rows, { output })], expected, 1e-12);
      assertClose([...(await predictTable(model, rows, { output }))], expected, 1e-12);
    }
    const frame = await readCsv(csvOf(rows.slice(0, 50)));
    assert.deepEqual(model.predictBatch(frame), model.predictBatch(rows.slice(0, 50)));

    const some = rows.slice(-40);
    const effects = some.flatMap((row) => model.explain(row).contributions.map(({ effect }) => effect));
    assertClose([...(await predictTable(model, some, { output: "contributions" }))], effects, 1e-9);
    for (const row of some) {
      for (const [index, label] of (model.classes ?? [undefined]).entries()) {
        const { baseline, contributions } = model.explain(row, { label });
        const own = model.margins(row);
        const margin = name === "binary" ? own[0] * (2 * index - 1) : own[index];
        assertClose(baseline + sum(contributions.map(({ effect }) => effect)), margin, 1e-9);
        assertClose(sum(contributions[1].words.map(({ effect }) => effect)), contributions[1].effect, 1e-9);
      }
    }
    await refused(exportLightGbm(model), "UNSUPPORTED_MODEL", /text/);
  });
}

test("an explanation names the text's own words, with their counts and directions", async () => {
  const model = await boost(table(1500, (value) => value));
  const ranked = WORDS.slice(0, 120).sort((a, b) => EFFECTS.get(a) - EFFECTS.get(b));
  const [worst, best] = [ranked[0], ranked.at(-1)];
  const { words } = model.explain({ x: 0, text: `${best.toUpperCase()}, ${worst}ly; ${best}` })
    .contributions[1];
  const own = words.filter(({ count }) => count > 0).sort((a, b) => b.effect - a.effect);
  assert.deepEqual(
    own.map(({ word, count, effect }) => [word, count, Math.sign(effect)]),
    [
      [best, 2, 1],
      [`${worst}ly`, 1, -1],
    ],
  );
});

test("a dataset, its file, batches and any number of threads give the model of the table", async () => {
  const rows = generate(500, (random) => themedText(random, 6));
  const expected = await boost(rows, { threads: 1 });
  assert.ok(hasLinearPart(expected));
  assertSameBytes(await boost(rows, { threads: 3 }), expected);
  const dataset = await prepareDataset(inBatches(rows, 170), { target: "y" });
  assertSameBytes(await trainBoostedTrees(await loadDataset(dataset.save()), { seed: 1 }), expected);
});

test("the score on a validation table is that of the saved model", async () => {
  const held = table(300, TARGETS.classes, 2);
  const model = await boost(table(600, TARGETS.classes), { validation: { table: held } });
  assert.ok(hasLinearPart(model));
  const { history, bestIteration } = model.report;
  assertClose(
    history[bestIteration - 1]["validation.logloss"],
    (await evaluate(model, held)).metrics.logloss,
    5e-3,
  );
});

test("a continued model learns new words and keeps the old ones", async () => {
  const [before, after] = [WORDS.slice(0, 80), WORDS.slice(80, 160)];
  const first = await boost(table(800, TARGETS.binary, 1, before));
  const next = await boost(table(800, TARGETS.binary, 2, after), {
    continueFrom: await loadModel(first.save()),
  });
  for (const words of [before, after]) {
    const { accuracy } = (await evaluate(next, table(800, TARGETS.binary, 3, words))).metrics;
    // The number alone gives 0.65.
    assert.ok(accuracy > 0.84, `${accuracy}`);
  }
  const dataset = await prepareDataset(table(800, TARGETS.binary, 1, before), { target: "y" });
  const again = await trainBoostedTrees(dataset, { continueFrom: first, rounds: 2 });
  assert.ok((await evaluate(again, table(800, TARGETS.binary, 3, before))).metrics.accuracy > 0.84);
});

test("maxBytes keeps the strongest weights, and the least size that it names is possible", async () => {
  const [rows, held] = [1, 2].map((seed) => generate(1200, (random) => themedText(random, 8), seed));
  const full = await boost(rows);
  assertSameBytes(await boost(rows, { maxBytes: full.save().length + 100 }), full);
  const small = await boost(rows, { maxBytes: 2500 });
  assert.ok(full.save().length > 5000 && small.save().length <= 2500 && small.save().length > 2000);
  const [best, kept] = await Promise.all([full, small].map((model) => evaluate(model, held)));
  assert.ok(kept.metrics.accuracy > best.metrics.accuracy - 0.03);
  const error = await boost(rows, { maxBytes: 100 }).catch((error) => error);
  const least = Number(/possible is (\d+)/.exec(error.message)[1]);
  assert.ok((await boost(rows, { maxBytes: least })).save().length <= least);
});

test("a damaged linear part is refused, or else gives finite margins", async () => {
  const rows = table(300, TARGETS.classes);
  const { header, sections } = takeApart((await boost(rows)).save());
  const { body } = sections.find(({ tag }) => tag === "TEXT");
  const open = (other) =>
    loadModel(
      putTogether({
        header,
        sections: sections.map((one) => (one.body === body ? { ...one, body: other } : one)),
      }),
    );
  for (const other of [body.subarray(0, 10), body.subarray(0, -1), Buffer.concat([body, body])])
    await refused(open(other), "INVALID_MODEL", /linear part/);
  for (let at = 0; at < 60; at++) {
    const model = await open(Buffer.from(body).fill(255, at, at + 2)).catch((error) => error);
    assert.ok(model.code === "INVALID_MODEL" || model.margins(rows[0]).every(Number.isFinite), `${at}`);
  }
});
