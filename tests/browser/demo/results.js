// Steps and checks that the journeys through a table's results share.

import assert from "node:assert/strict";
import { loadModel } from "coppice";
import { readCsv } from "coppice/csv";

export const SCORE = "How good is it?";

/** Opens `csv` and trains on its last column, after `prepare` has changed the set-up. */
export async function trainOn({ go, choose, see, card, train }, csv, prepare) {
  await go();
  await choose("Open a file", "table.csv", csv);
  await see(card("Columns"));
  await prepare?.();
  await train(SCORE);
}

/** Downloads the model and its predictions, and cuts `csv` as the page did. */
export async function takeAway({ view, download, button }, csv) {
  await view("Take it away", "The model");
  const file = await download(() => button("Download the model").click());
  const output = await readCsv(await download(() => button("For this data").click()));
  const table = await readCsv(csv);
  const part = (held) =>
    table.take(output.column("held out").flatMap((cell, row) => (cell === held ? [row] : [])));
  return { file, model: await loadModel(file), output, table, heldOut: part(true), training: part(false) };
}

export const figure = (page, label) =>
  page.locator(".figures > div", { hasText: label }).locator(".value").textContent();

export const numberIn = (text) => Number(text.replace("−", "-").replace(/[,%]/g, ""));

/** Whether `text` is `value`, rounded to the digits that it has. */
export function assertRounds(text, value) {
  const decimals = /\.(\d+)/.exec(text)?.[1].length ?? 0;
  assert.ok(Math.abs(numberIn(text) - value) <= 0.5001 * 10 ** -decimals, `${text} is not ${value}`);
}
