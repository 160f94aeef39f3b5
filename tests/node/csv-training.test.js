import assert from "node:assert/strict";
import { test } from "node:test";
import { trainBoostedTrees } from "coppice";
import { readCsv } from "coppice/csv";
import { treesOf } from "../support/tables.js";

const ORDERS = Array.from({ length: 200 }, (_, i) => ({
  day: new Date(Date.UTC(2024, 0, 1 + i)),
  price: ((i * 7919) % 400_000) / 100 - 500,
  discount: (i % 40) / 100,
  city: ["Köln", "Paris", "Rome"][i % 3],
  paid: i % 3 === 0 || i % 40 > 25,
}));
const NAMES = Object.keys(ORDERS[0]);

/** The orders as a spreadsheet with these regional settings saves them. */
function savedIn(locale, separator, booleans, currency) {
  const money = new Intl.NumberFormat(locale, { style: "currency", currency, currencySign: "accounting" });
  const share = new Intl.NumberFormat(locale, { style: "percent" });
  const lines = ORDERS.map(({ day, price, discount, city, paid }) =>
    [
      day.toLocaleDateString(locale, { timeZone: "UTC" }),
      `"${money.format(price)}"`,
      share.format(discount),
      city,
      booleans[Number(paid)],
    ].join(separator),
  );
  return Buffer.from(`\uFEFF${[NAMES.join(separator), ...lines].join("\r\n")}\r\n`);
}

const train = async (file) => trainBoostedTrees(await readCsv(file), { target: "paid", rounds: 20 });

test("a table saved by a German or an American spreadsheet trains the same trees as the clean file", async () => {
  const lines = ORDERS.map(({ day, price, ...rest }) => [
    day.toISOString(),
    price.toFixed(2),
    ...Object.values(rest),
  ]);
  const clean = await train([NAMES, ...lines].join("\n"));
  assert.deepEqual(treesOf(await train(savedIn("de-DE", ";", ["FALSCH", "WAHR"], "EUR"))), treesOf(clean));
  assert.deepEqual(treesOf(await train(savedIn("en-US", ",", ["FALSE", "TRUE"], "USD"))), treesOf(clean));
  assert.equal(clean.probability({ ...ORDERS[0], city: " köln" }), clean.probability(ORDERS[0]));
  assert.notEqual(clean.probability({ ...ORDERS[0], city: "Paris" }), clean.probability(ORDERS[0]));
});
