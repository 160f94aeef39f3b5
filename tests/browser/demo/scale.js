// Large inputs go through every view, and what is drawn does not grow with them.

import assert from "node:assert/strict";
import { journey } from "./site.js";

const lines = (count, make) => Array.from({ length: count }, (_, row) => make(row)).join("\n");
const MOST_ELEMENTS = 5000;

async function visitEvery({ page, view }, views) {
  for (const [name, title] of views) {
    await view(name, title);
    assert.ok((await page.locator("*").count()) < MOST_ELEMENTS, `${name} grows with the data`);
  }
}

export function scaleJourneys() {
  journey("a file of 300,000 rows goes through every view", async (user) => {
    const { page, go, choose, see, train, card } = user;
    await go();
    await choose(
      "Open a file",
      "large.csv",
      `a,b,c,y\n${lines(300_000, (i) => [i % 1009, (i % 77) / 7, `c${i % 31}`, i % 1009 > 9 * (i % 77)])}`,
    );
    await see(page.getByText("300,000 rows"));
    await page.getByText("Settings").click();
    await page.getByLabel("Rounds").fill("10");
    await train("How good is it?");
    // Rows that repeat `a` and `b` stay together, so the fifth is not exact.
    assert.match(await card("How good is it?").textContent(), /(59,9|60,0)\d\d rows/);
    await visitEvery(user, [
      ["Score", "ROC curve"],
      ["Explain", "One tree"],
      ["What if", "The model says"],
      ["Under the hood", "The engine"],
    ]);
  });

  journey("20,000 documents at 100 topics go through every view", async (user) => {
    const { page, go, choose, see, train, inspect } = user;
    const word = (n) => `w${n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}x`;
    await go();
    await choose(
      "Open a file",
      "notes.txt",
      lines(20_000, (i) =>
        Array.from({ length: 12 }, (_, at) =>
          word((i % 100) * 30 + ((i * 7 + at * at + (i >> 7)) % 45)),
        ).join(" "),
      ),
    );
    await see(page.getByText("20,000 rows"));
    await page.getByLabel("Number of topics").fill("100");
    await page.getByText("Settings").click();
    await page.getByLabel("Sweeps").fill("20");
    await train("Topic map");
    assert.equal(await page.locator(".map button").count(), 100);
    await inspect("many-topics");
    await visitEvery(user, [
      ["Topics", "Topic map"],
      ["Try a text", "A new text"],
      ["Take it away", "The model"],
    ]);
  });
}
