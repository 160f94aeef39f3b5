// What the page asks about the rows, and whether it trains as the form says.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { evaluate, splitRows, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { projectRoot } from "../../support/server.js";
import { csvOf, generate, normal } from "../../support/tables.js";
import { FIREFOX, outcomeOf } from "../../support/undriven.js";
import { walkingPage } from "./in-frame.js";
import { assertRounds, figure, SCORE, takeAway, trainOn } from "./results.js";
import { journey, percent, siteFile } from "./site.js";

const people = generate(120, (random) => ({ age: 20 + Math.floor(50 * random()), leaning: normal(random) }));
const visits = csvOf(
  generate(600, (random, row) => {
    const { age, leaning } = people[row % people.length];
    const status = leaning + (45 - age) / 10 + normal(random) > 1 ? "churned" : "stayed";
    return { customerId: `C${row % people.length}`, age, spend: Math.round(100 * random()), status };
  }),
);

const ANSWERS = { target: "status", task: "classification", group: "customerId", positive: "churned" };

/** The API's own model and scores, from the rows that the page should have used. */
async function byApi(csv, { target, task, group, time, ...options }) {
  const table = await readCsv(csv);
  const roles = { target, task, group, time };
  const rows = await splitRows(table, roles);
  const model = await trainBoostedTrees(table.take(rows.train), { ...roles, ...options });
  return { model, scores: await evaluate(model, table.take(rows.test)) };
}

export function setupJourneys() {
  journey("the page asks about customers and the outcome, and keeps edits across views", async (user) => {
    const { page, view, inspect } = user;
    await trainOn(user, visits, async () => {
      await page.getByText("Some have the same “customerId”").waitFor();
      await page.getByLabel("Do several rows belong together?").selectOption("customerId");
      await page.getByLabel("Which outcome are you looking for?").selectOption("churned");
    });
    const expected = await byApi(visits, ANSWERS);
    assertRounds(await figure(page, "Log loss"), expected.scores.metrics.logloss);
    const { model, file, heldOut, training } = await takeAway(user, visits);
    assert.deepEqual(new Uint8Array(file), expected.model.save());
    assert.equal(model.positive, "churned");
    const known = new Set(training.column("customerId"));
    assert.ok(heldOut.length > 0 && heldOut.column("customerId").every((id) => !known.has(id)));

    await view("What if", "The model says");
    await page.getByLabel("age", { exact: true }).fill("33");
    await view("Data", "Columns");
    await inspect("questions");
    await view("What if", "The model says");
    assert.equal(await page.getByLabel("age", { exact: true }).inputValue(), "33");
  });

  test("Firefox trains the same model on the user's file, and explains it after a reload", {
    ...FIREFOX.options,
    timeout: 120_000,
  }, async (t) => {
    const { model, scores } = await byApi(visits, ANSWERS);
    const outcome = await outcomeOf(t, FIREFOX, walkingPage(visits), { folder: join(projectRoot, "www") });
    assert.equal(outcome.error, undefined);
    assert.ok(outcome.isolated);
    assertRounds(outcome.loss, scores.metrics.logloss);
    assert.equal(outcome.chance, percent(model.probability({ age: 33, spend: 12 })));
    assert.deepEqual(new Uint8Array(outcome.file), model.save());
  });

  journey(
    "a forecast is tested on its latest rows, and a row without a date is named by its line",
    async (user) => {
      const { page, go, see, card, choose, button } = user;
      const csv = siteFile("samples/carbon.csv");
      await go("#sample=carbon");
      await see(card(SCORE));
      assert.equal(await page.getByLabel("Is this a forecast?").inputValue(), "date");
      const { file, heldOut, training } = await takeAway(user, csv);
      assert.ok(Math.max(...training.column("date")) < Math.min(...heldOut.column("date")));
      assert.deepEqual(
        new Uint8Array(file),
        (await byApi(csv, { target: "CO2 (ppm)", time: "date" })).model.save(),
      );

      await button("Start over").click();
      const lines = ["Exported today", "", ...csv.toString().split(/\r?\n/)];
      await choose("Open a file", "gap.csv", lines.with(96, lines[96].replace(/^[^,]*/, "")).join("\n"));
      await page.getByLabel("Is this a forecast?").selectOption("date");
      await button("Train").click();
      assert.match(await page.getByRole("alert").textContent(), /line 97 .*“Is this a forecast\?”/);
    },
  );

  journey("the form shows what a link sets, and says what is wrong with it", async (user) => {
    const { page, go, see, card, button } = user;
    await go("#sample=penguins&rounds=3");
    await see(card(SCORE));
    await page.getByText("Settings").click();
    await page.getByLabel("Rounds").fill("5");
    await go("#sample=penguins&rounds=7&learner=forest");
    await see(page.getByText("Forest for Species"));
    assert.equal(await page.getByLabel("Trees", { exact: true }).inputValue(), "7");
    await page.getByLabel("Trees", { exact: true }).fill("0");
    await page.getByText("Settings").click();
    await button("Train").click();
    await see(page.getByText("Must be a whole number from 1"));
    await go("#sample=penguins&leaves=1");
    assert.match(await page.getByRole("alert").textContent(), /“Leaves a tree” must be/);
  });

  journey(
    "without the headers, trees can be cancelled or stopped, and a stopped sample trains afresh",
    async ({ page, go, see, card, button }) => {
      const address = "#sample=weather&rounds=100000&learningRate=0.001";
      const growing = () => card("Learning").locator("svg").waitFor();
      await go(address);
      await growing();
      await button("Cancel").click();
      await see(card("Columns"));
      await button("Train").click();
      await growing();
      await button("Stop and keep").click();
      await see(card(SCORE));
      await page.reload();
      await see(card(SCORE).getByText("stopped early"));
      await button("Start over").click();
      await go(address);
      await growing();
    },
    { isolated: false },
  );
}
