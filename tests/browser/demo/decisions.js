// Thresholds, intervals, backtests and reasons, against the API's own numbers.

import assert from "node:assert/strict";
import { evaluate, loadModel } from "coppice";
import { csvOf, generate, normal, pick } from "../../support/tables.js";
import { assertRounds, figure, numberIn, SCORE, takeAway, trainOn } from "./results.js";
import { journey, percent } from "./site.js";
import { copyCode, runWebCode } from "./snippets.js";

const customers = csvOf(
  generate(900, (random) => {
    const [months, plan] = [Math.floor(random() * 60), pick(random, ["basic", "family", "pro"])];
    return { months, plan, left: normal(random) + (plan === "basic" ? 1 : 0) > months / 20 ? "yes" : "no" };
  }),
);

/** Prices near 100.42, to which each of 13 columns adds a little. */
const prices = csvOf(
  generate(900, (random) => {
    const parts = Array.from({ length: 13 }, () => Number(random().toFixed(2)));
    const price = parts.reduce((sum, part) => sum + (part - 0.5) / 5, 100.42) + 0.02 * normal(random);
    return { ...Object.fromEntries(parts.map((part, at) => [`part_${at}`, part])), price: price.toFixed(3) };
  }),
);

const sales = csvOf(
  generate(600, (random, row) => {
    const [day, shop] = [row >> 1, row % 2];
    const date = new Date(Date.UTC(2023, 0, 1 + day)).toISOString().slice(0, 10);
    const sold = (1 + shop) * (200 + day + (day % 7 < 2 ? 60 : 0)) + 10 * normal(random);
    return { date, shop: ["North", "South"][shop], sold: Math.round(sold) };
  }),
);

const THEMES = {
  billing: ["invoice", "refund"],
  delivery: ["parcel", "courier"],
  login: ["password", "locked"],
};
const FILLER = "please help today again really need quick answer thanks morning order account".split(" ");
const tickets = csvOf(
  generate(450, (random) => {
    const team = pick(random, Object.keys(THEMES));
    const words = Array.from({ length: 6 }, () => pick(random, FILLER));
    return { message: [...words, pick(random, THEMES[team])].join(" "), team };
  }),
);

/** Whether the heights of a drawn line follow `values`, on whatever scale. */
function assertDraws(path, values) {
  const heights = path
    .slice(1)
    .split("L")
    .map((point) => Number(point.split(",")[1]));
  const [drawn, wanted] = [heights.map((height) => -height), values].map((list) => {
    const [low, high] = [Math.min(...list), Math.max(...list)];
    return list.map((value) => (value - low) / (high - low));
  });
  assert.equal(drawn.length, wanted.length);
  assert.ok(drawn.every((share, at) => Math.abs(share - wanted[at]) < 1e-3));
}

export function decisionJourneys() {
  journey("a threshold changes the scores, the answer, the downloads and the saved model", async (user) => {
    const { page, view, card, button, download, inspect } = user;
    await trainOn(user, customers);
    const { model: plain, heldOut } = await takeAway(user, customers);
    await view("Score", SCORE);
    for (const threshold of [0.4, 0.2]) {
      await page.getByRole("slider").fill(String(threshold));
      await card("Where to draw the line")
        .getByText(`${100 * threshold}%`, { exact: true })
        .waitFor();
      const { metrics, confusion } = await evaluate(plain, heldOut, { threshold });
      assert.deepEqual(
        (await page.locator(".confusion tbody td").allTextContents()).map(Number),
        confusion.flat(),
      );
      for (const name of ["Recall", "Precision", "Accuracy"])
        assert.equal(await figure(page, name), percent(metrics[name.toLowerCase()]));
    }
    await inspect("threshold");

    const { model, output, table } = await takeAway(user, customers);
    assert.equal(model.threshold, 0.2);
    assert.deepEqual(output.column("predicted"), plain.predictBatch(table, { threshold: 0.2 }));
    const doubtful = Array.from(table).find((row) => model.predict(row) !== plain.predict(row));
    await view("What if", "The model says");
    await page.getByLabel("plan", { exact: true }).selectOption(doubtful.plan);
    await page.getByLabel("months", { exact: true }).fill(String(doubtful.months));
    await card("Why").getByText(`months ${doubtful.months}`, { exact: true }).waitFor();
    assert.equal(await page.locator(".verdict strong").textContent(), "yes");
    assert.equal(await page.locator(".total strong").textContent(), percent(model.probability(doubtful)));
    await inspect("what-if-threshold");

    await view("Score", SCORE);
    await button("Balance the two").click();
    await card("Where to draw the line").getByText("20%", { exact: true }).waitFor({ state: "detached" });
    const { curve } = await evaluate(plain, heldOut);
    const best = Math.max(
      ...curve.map(({ precision, recall }) => (2 * precision * recall) / (precision + recall) || 0),
    );
    assert.ok(Math.abs(Number(await figure(page, "F1")) - best) < 0.01);
    const balanced = (await takeAway(user, customers)).model.threshold;
    await page.reload();
    await view("Take it away", "The model");
    assert.equal(
      (await loadModel(await download(() => button("Download the model").click()))).threshold,
      balanced,
    );
  });

  journey("of two classes with no yes, one is chosen before it gets a threshold", async (user) => {
    const csv = customers.replaceAll(",yes", ",churned").replaceAll(",no", ",stayed");
    await trainOn(user, csv);
    await user.inspect("no-positive");
    await user.button("Look for “churned”").click();
    await user.see(user.page.getByRole("slider"));
    const recall = await figure(user.page, "Recall");
    const { model, heldOut } = await takeAway(user, csv);
    assert.equal(model.positive, "churned");
    assert.equal(recall, percent((await evaluate(model, heldOut)).metrics.recall));
  });

  journey("an amount has its interval everywhere, and reasons that add up", async (user) => {
    const { page, view, card, bars, inspect } = user;
    await trainOn(user, prices);
    const { file, model, output, table, heldOut } = await takeAway(user, prices);
    const bounds = Array.from(table, (row) => model.interval(row));
    for (const end of ["low", "high"])
      assert.deepEqual(
        [...output.column(`${end} of 90% interval`)],
        bounds.map((interval) => interval[end]),
      );
    const { input, answer } = await runWebCode(await copyCode(user, "Web app"), file);
    assert.deepEqual(answer.interval, model.interval(input));

    await view("Score", SCORE);
    const { coverage } = (await evaluate(model, heldOut)).metrics;
    assert.equal(await figure(page, "Inside their 90% interval"), percent(coverage));
    const inside = card("Predicted against actual").locator('[aria-label="dot"]').first().locator("circle");
    await inside.first().waitFor();
    assert.equal(await inside.count(), Math.round(coverage * heldOut.length));
    await inspect("intervals");

    await view("What if", "The model says");
    const prediction = await page.locator(".verdict strong").textContent();
    assert.match(prediction, /^\d+\.\d{3,}$/);
    assertRounds(prediction, model.predict(input));
    const [low, high] = await page.locator(".interval strong").allTextContents();
    assertRounds(low, answer.interval.low);
    assertRounds(high, answer.interval.high);
    const reasons = await bars(card("Why"));
    assert.equal(reasons.at(-1)[0], "3 other columns");
    assertRounds(reasons.at(-1)[1], model.explain(input, { top: 10 }).others);
    const [start, total] = await card("Why").locator(".ends strong").allTextContents();
    assert.equal(total, prediction);
    const sum = reasons.reduce((so, [, amount]) => so + numberIn(amount), numberIn(start));
    assert.ok(Math.abs(sum - numberIn(total)) < 0.007);
    await inspect("what-if-interval");
  });

  journey("a forecast's backtest is drawn over time, for each series", async (user) => {
    const { page, view, card, inspect } = user;
    await trainOn(user, sales, () => page.getByLabel("Is this a forecast?").selectOption("date"));
    const { model, heldOut } = await takeAway(user, sales);
    await view("Score", "The backtest");
    const lines = card("The backtest").locator('[aria-label="line"] path');
    await page.getByLabel("Series: shop").selectOption("South");
    await inspect("backtest");
    const south = Array.from(heldOut).filter(({ shop }) => shop === "South");
    assertDraws(
      await lines.nth(1).getAttribute("d"),
      south.map(({ sold }) => sold),
    );
    assertDraws(
      await lines.nth(2).getAttribute("d"),
      south.map((row) => model.predict(row)),
    );
    assert.match(await card("The backtest").textContent(), /90% interval/);
  });

  journey("a text column shows the words that count for each class, and cannot become SQL", async (user) => {
    const { page, view, card, inspect } = user;
    await trainOn(user, tickets, () => page.getByRole("radio", { name: "Predict" }).check());
    await view("Explain", "The words that count");
    for (const [team, words] of Object.entries(THEMES)) {
      const shown = await card("The words that count")
        .locator(".shapes > div", { hasText: team })
        .locator("li")
        .allTextContents();
      assert.deepEqual(shown.slice(0, 2).sort(), words.toSorted());
    }
    await inspect("class-words");
    await view("Take it away", "The model");
    await page.getByRole("radio", { name: "SQL" }).check();
    await page.getByText("SQL cannot read the words in “message”").waitFor();
  });
}
