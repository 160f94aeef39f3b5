import assert from "node:assert/strict";
import { trainBoostedTrees } from "coppice";
import { exportLightGbm } from "coppice/interop";
import Papa from "papaparse";
import { assertRounds } from "./results.js";
import { journey } from "./site.js";
import { copyCode, runWebCode } from "./snippets.js";

const MARKUP = '<img src=x onerror="window.ran=1">';
const FORMULAS = ["=1+1", "+cmd", "-x", "@SUM(A1)"];
const rows = (count, make) => Array.from({ length: count }, (_, row) => make(row));

export function fileJourneys() {
  journey("markup stays text, and formulas stay out of downloads", async (user) => {
    const { page, go, choose, see, card, view, train, download, button } = user;
    const table = rows(80, (i) => [`${MARKUP}${i % 2}</script>`, FORMULAS[i % 4], i, -(i % 2) * 50 - i - 1]);
    await go();
    await choose(
      "Open a file",
      `${MARKUP}.csv`,
      Papa.unparse([[MARKUP, "=head", "__proto__", "y"], ...table]),
    );
    await see(card("Columns"));
    assert.equal(await page.locator("h1").textContent(), `${MARKUP}.csv`);
    await train("How good is it?");
    for (const [name, title] of [
      ["Data", "Columns"],
      ["Explain", "One tree"],
      ["What if", "The model says"],
      ["Take it away", "The model"],
    ]) {
      await view(name, title);
      assert.equal(await page.locator("main img").count(), 0);
    }
    const code = await copyCode(user, "Web app");
    assert.doesNotMatch(code, /</);
    const { input } = await runWebCode(code, await download(() => button("Download the model").click()));
    assert.deepEqual(Object.keys(input), [MARKUP, "=head", "__proto__"]);
    const [head, ...written] = Papa.parse(
      (await download(() => button("For this data").click())).toString(),
    ).data;
    assert.equal(head[1], "'=head");
    assert.deepEqual(
      written.slice(0, 4).map((row) => [row[1], row[3]]),
      FORMULAS.map((formula, i) => [`'${formula}`, String(table[i][3])]),
    );
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  journey("a saved model opens, ours or LightGBM's, and is still there after a reload", async (user) => {
    const { page, go, choose, see, card, view, button, inspect } = user;
    const model = await trainBoostedTrees(
      rows(200, (x) => ({ x, y: 2 * x })),
      { target: "y", rounds: 20 },
    );
    await go();
    await choose("Open a file", "cut.coppice.bin", model.save().subarray(0, 100));
    assert.match(await page.getByRole("alert").textContent(), /Could not open cut/);
    for (const [name, content] of [
      ["mine.coppice.bin", model.save()],
      ["model.txt", await exportLightGbm(model)],
    ]) {
      await choose("Open a file", name, content);
      await see(card("One tree"));
      await view("What if", "The model says");
      await page.reload();
      await view("What if", "The model says");
      await page.getByLabel("x", { exact: true }).fill("150");
      await page.getByText("x 150").waitFor();
      assertRounds(await page.locator(".verdict strong").textContent(), model.predict({ x: 150 }));
      if (name === "model.txt") await inspect("model-only");
      await button("Start over").click();
    }
    assert.equal(await card("Your models").getByRole("listitem").count(), 2);
  });
}
