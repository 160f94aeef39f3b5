// What the page asks about the rows, and whether it trains as the form says.

import assert from "node:assert/strict";
import { evaluate, splitRows, trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { csvOf, generate, normal } from "../../support/tables.js";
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

/** The API's own model and scores, from the rows that the page should have used. */
async function byApi(csv, { target, task, group, time, ...options }) {
  const table = await readCsv(csv);
  const roles = { target, task, group, time };
  const { train, test } = await splitRows(table, roles);
  const model = await trainBoostedTrees(table.take(train), { ...roles, ...options });
  return { model, scores: await evaluate(model, table.take(test)) };
}

async function askAboutCustomers(user) {
  const { page } = user;
  await trainOn(user, visits, async () => {
    await page.getByText("Rows share a customerId").waitFor();
    await page.getByLabel("Do several rows belong together?").selectOption("customerId");
    await page.getByLabel("Which outcome are you looking for?").selectOption("churned");
  });
  const expected = await byApi(visits, {
    target: "status",
    task: "classification",
    group: "customerId",
    positive: "churned",
  });
  assertRounds(await figure(page, "Log loss"), expected.scores.metrics.logloss);
  const { model, file, heldOut, training } = await takeAway(user, visits);
  assert.deepEqual(new Uint8Array(file), expected.model.save());
  assert.equal(model.positive, "churned");
  const known = new Set(training.column("customerId"));
  assert.ok(heldOut.length > 0 && heldOut.column("customerId").every((id) => !known.has(id)));
  return model;
}

export function setupJourneys() {
  journey("the page asks about customers and the outcome, and keeps edits across views", async (user) => {
    const { page, view, inspect } = user;
    await askAboutCustomers(user);
    await view("What if", "The model says");
    await page.getByLabel("age", { exact: true }).fill("33");
    await view("Data", "Columns");
    await inspect("questions");
    await view("What if", "The model says");
    assert.equal(await page.getByLabel("age", { exact: true }).inputValue(), "33");
  });

  journey(
    "Firefox trains the same model on the user's file, explains it and has it after a reload",
    async (user) => {
      const { page, view, card, bars } = user;
      const model = await askAboutCustomers(user);
      await page.reload();
      await view("What if", "The model says");
      await page.getByLabel("age", { exact: true }).fill("33");
      await page.getByLabel("spend", { exact: true }).fill("12");
      await card("The model says").getByText("spend 12").waitFor();
      assert.equal(
        new Map(await bars(card("The model says"))).get("churned"),
        percent(model.probability({ age: 33, spend: 12 })),
      );
    },
    { inFirefox: true },
  );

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
    await see(page.getByText("7 trees"));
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
