// Runs each program of docs/recipes.md on a generated file, and compares its results with what was planted.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mock, test } from "node:test";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { snippetsOf } from "../support/doc-snippets.js";
import { scratchFolder } from "../support/scratch.js";
import { projectRoot } from "../support/server.js";
import { generate, normal, pick } from "../support/tables.js";

const folder = scratchFolder();
mkdirSync(join(folder, "node_modules"));
symlinkSync(projectRoot, join(folder, "node_modules/coppice"));
process.chdir(folder);

const unrun = new Map(snippetsOf("recipes.md").map(({ heading, code }) => [heading, code]));

/** Runs the recipe under `heading` with `rows` in `file`, and gives the values of its variables `names`. */
async function run(heading, file, rows, names) {
  const program = join(folder, `${file}.mjs`);
  writeFileSync(file, Papa.unparse(rows));
  writeFileSync(program, `${unrun.get(heading)}\nexport { ${names} };`);
  unrun.delete(heading);
  const log = mock.method(console, "log", () => {});
  return import(pathToFileURL(program)).finally(() => log.mock.restore());
}

const assertNear = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
const whole = (random, below) => Math.floor(random() * below);

test("the churn recipe flags leavers whom the likelier class would miss", async () => {
  const rows = generate(4000, (random) => {
    const [plan, months, complaints] = [
      pick(random, ["monthly", "yearly"]),
      whole(random, 60),
      whole(random, 5),
    ];
    const risk = plan === "monthly" && complaints >= 3 ? 0.4 : 0.02;
    return { plan, months, complaints, status: random() < risk ? "churned" : "stayed" };
  });
  const names = ["model", "metrics", "flagged", "contributions"];
  const { model, metrics, flagged, contributions } = await run(
    "Churn, with a threshold",
    "customers.csv",
    rows,
    names,
  );
  assert.ok(model.threshold < 0.4);
  // A fifth of the customers are at risk, and they are 0.08 / 0.096 of the leavers.
  assertNear(metrics.recall, 0.83, 0.12);
  assertNear(metrics.precision, 0.4, 0.1);
  assert.equal(flagged, true);
  assert.deepEqual(contributions.map(({ feature }) => feature).sort(), ["complaints", "plan"]);
});

test("the price recipe finds the price, and an interval that holds 8 in 10", async () => {
  const rates = { Ashby: 3000, Brook: 2000, Combe: 4000 };
  const house = (random) => {
    const [town, area] = [pick(random, Object.keys(rates)), 40 + whole(random, 160)];
    const price = Math.round(rates[town] * area * (1 + 0.1 * normal(random)));
    return { town, area, built: 1900 + whole(random, 120), price };
  };
  const names = ["model", "price", "low", "high"];
  const { model, price, low, high } = await run(
    "A price, with an interval",
    "houses.csv",
    generate(2000, house),
    names,
  );
  assertNear(price, 360_000, 25_000);
  assertNear(high - low, 2 * 1.28 * 36_000, 25_000);
  const inside = generate(1000, house, 2).filter((row) => {
    const bounds = model.interval(row, { level: 0.8 });
    return bounds.low <= row.price && row.price <= bounds.high;
  });
  assertNear(inside.length, 800, 50);
});

test("the forecast recipe carries on the growth and the weekly pattern", async () => {
  const dateOf = (day) => new Date(Date.UTC(2023, 0, 1 + day));
  const usual = (shop, day) =>
    (shop === "north" ? 100 + 0.2 * day : 80) + (dateOf(day).getUTCDay() === 6 ? 40 : 0);
  const rows = generate(2 * 731, (random, index) => {
    const [shop, day, promotion] = [index % 2 ? "north" : "south", index >> 1, random() < 0.1];
    const units = Math.round(usual(shop, day) + 30 * promotion + 5 * normal(random));
    return { date: dateOf(day).toISOString().slice(0, 10), shop, promotion, units };
  });
  const { metrics, baseline, units } = await run("A forecast", "sales.csv", rows, [
    "metrics",
    "baseline",
    "units",
  ]);
  assert.ok(metrics.mae < baseline.mae / 5);
  assert.equal(units.length, 7);
  for (const [day, value] of units.entries()) assertNear(value, usual("north", 731 + day), 8);
});

const SUBJECTS = {
  billing: ["invoice", "charge", "refund", "payment", "card", "receipt", "fee", "bank"],
  delivery: ["parcel", "courier", "lost", "late", "tracking", "address", "box", "driver"],
  accounts: ["password", "login", "locked", "email", "reset", "username", "profile", "code"],
};
const words = (random, choices, count) =>
  Array.from({ length: count }, () => pick(random, choices)).join(" ");

test("the routing recipe routes clear tickets, and leaves a vague one to a person", async () => {
  const courtesies = ["hello", "could", "you", "help", "please", "my", "the", "thanks"];
  const rows = generate(900, (random) => {
    const team = pick(random, Object.keys(SUBJECTS));
    return {
      body: `${words(random, courtesies, 5)} ${words(random, SUBJECTS[team], whole(random, 5))}`,
      team,
    };
  });
  const { routes } = await run("Routing tickets", "tickets.csv", rows, ["routes"]);
  assert.deepEqual(routes, ["billing", "delivery", "triage"]);
});

test("the survey recipe finds each theme and its share of those who answered", async () => {
  const cycle = ["billing", "billing", "billing", "delivery", "delivery", "accounts", undefined];
  const rows = generate(700, (random, respondent) => {
    const subject = SUBJECTS[cycle[respondent % cycle.length]];
    return { respondent, answer: subject ? words(random, subject, 6) : "" };
  });
  const { themes } = await run("Themes in a survey", "survey.csv", rows, ["themes"]);
  assert.equal(themes.length, 3);
  for (const [rank, subject] of Object.values(SUBJECTS).entries()) {
    const { name, share, example } = themes[rank];
    assertNear(share, (3 - rank) / 6, 0.03);
    for (const word of `${name} ${example}`.match(/\w+/g)) assert.ok(subject.includes(word), word);
  }
});

test("every recipe was run", () => assert.deepEqual([...unrun.keys()], []));
