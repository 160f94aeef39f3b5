// Awkward tables: what is drawn is the whole model, and can be read in full.

import assert from "node:assert/strict";
import { csvOf, generate, normal } from "../../support/tables.js";
import { assertRounds, SCORE, takeAway, trainOn } from "./results.js";
import { journey } from "./site.js";

const LONG = "distance_to_the_nearest_railway_station_in_metres_as_the_crow_flies";

const houses = csvOf(
  generate(1500, (random, row) => {
    const [garden, rooms, area] = [row % 2, 1 + (row % 5), Math.floor(random() * 30)];
    const [distance, built] = [Math.round(random() * 4e6), 2005 + Math.floor(random() * 18)];
    const sold = new Date(Date.UTC(2023, 0, 1 + Math.floor(random() * 300)));
    const isWeekend = sold.getUTCDay() % 6 === 0;
    const price =
      9e6 +
      1e6 * (garden + rooms + isWeekend) +
      1e5 * (area + built - 2005) -
      distance +
      1e5 * normal(random);
    return {
      garden,
      rooms: row % 17 === 0 ? "" : rooms,
      area: `Area ${area}`,
      [LONG]: distance,
      built,
      sold: sold.toISOString().slice(0, 10),
      price: Math.round(price),
    };
  }),
);

const className = (index) => `Customer asked about the delivery of replacement part ${index}`;
const requests = csvOf(
  generate(2100, (random, row) => {
    const depot = row % 70;
    return {
      [LONG]: random().toFixed(3),
      depot: `Depot ${depot}`,
      request: className((depot + (random() < 0.1)) % 30),
    };
  }),
);

/** The labels of charts that lie outside their chart, or that split a year. */
const faultyTicks = (page) =>
  page.locator(".chart").evaluateAll((charts) =>
    charts.flatMap((chart) => {
      const { left, right } = chart.getBoundingClientRect();
      return Array.from(chart.querySelectorAll('[aria-label$="tick label"] text'))
        .filter((tick) => {
          const box = tick.getBoundingClientRect();
          return (
            box.width > 0 &&
            (box.left < left - 1 || box.right > right + 1 || /^2,?0\d\d\.|^2,0\d\d$/.test(tick.textContent))
          );
        })
        .map((tick) => tick.textContent);
    }),
  );

export function legibilityJourneys() {
  journey(
    "a GAM's charts show all of it: flags, scales, levels, weekdays, gaps and the constant",
    async (user) => {
      const { page, view, bars, inspect, button } = user;
      await trainOn(user, houses, () => page.getByLabel("GAM").check());
      await inspect("score-millions");
      const { model } = await takeAway(user, houses);
      await view("Explain", "The whole model, column by column");
      const panel = (name) =>
        page.locator(".shapes > div").filter({ has: page.getByRole("heading", { name, exact: true }) });
      const shapeOf = (name, part) =>
        model.shapes().find((shape) => shape.feature === name && shape.part === part);
      async function assertBars(title, { edges, effects }, labels, first) {
        const shown = await bars(panel(title));
        assert.deepEqual(
          shown.map(([label]) => label),
          labels,
        );
        for (const [at, [, amount]] of shown.entries())
          assertRounds(amount, effects[edges.filter((edge) => edge < first + at).length]);
      }
      await assertBars("garden", shapeOf("garden"), ["0", "1"], 0);
      await assertBars("rooms", shapeOf("rooms"), ["1", "2", "3", "4", "5"], 1);
      const weekdays = ["Sun", "Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur"].map(
        (start) => `${start}day`,
      );
      await assertBars("sold by weekday", shapeOf("sold", "weekday"), weekdays, 0);
      assertRounds(
        (await panel("rooms").getByText("If missing").textContent()).split(": ")[1],
        shapeOf("rooms").missing,
      );
      assertRounds(await page.locator(".constant").textContent(), model.intercept);
      assert.match(await panel("area").textContent(), /12 of 30 levels/);
      await inspect("shapes-awkward");
      await button("Show all levels, by strength").click();
      assert.equal((await bars(panel("area"))).length, 30);
      await page.setViewportSize({ width: 340, height: 700 });
      await page.waitForFunction(() =>
        [...document.querySelectorAll(".chart > svg")].every((chart) => chart.getAttribute("width") < 340),
      );
      assert.deepEqual(await faultyTicks(page), []);
    },
  );

  journey(
    "30 long class names, a long column name and a split on many levels are shown in full",
    async (user) => {
      const { page, view, card, inspect } = user;
      await trainOn(user, requests, async () => {
        await page.getByText("Settings").click();
        await page.getByLabel("Rounds").fill("8");
      });
      const { model } = await takeAway(user, requests);
      await view("Score", SCORE);
      assert.deepEqual(await page.locator(".confusion tbody th span").allTextContents(), model.classes);
      await inspect("score-30-classes");
      await view("Explain", "One tree");
      assert.deepEqual((await page.locator(".swarms .label").allTextContents()).sort(), ["depot", LONG]);
      const index = Array.from({ length: model.treeCount }).findIndex(
        (_, at) => model.tree(at).nodes[0].categories?.length > 3,
      );
      await card("One tree").getByRole("spinbutton").fill(String(index));
      await page.getByText(`Tree ${index} of`).waitFor();
      const root = page.locator(".tree .node").first();
      await root.getByRole("button").click();
      assert.deepEqual(
        (await root.locator(".levels").textContent()).split(" · "),
        model.tree(index).nodes[0].categories,
      );
      await inspect("explain-30-classes");
      await view("What if", "The model says");
      assert.match(await card("The model says").textContent(), /5 of 30 classes/);
      await inspect("what-if-30-classes");
    },
  );
}
