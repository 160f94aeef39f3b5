import assert from "node:assert/strict";
import { evaluate, loadModel, trainTopics } from "coppice";
import { csvOf, generate, normal, pick } from "../../support/tables.js";
import { assertRounds, SCORE, takeAway, trainOn } from "./results.js";
import { journey } from "./site.js";

const SECRET = "4 Privet Close";
const houses = csvOf(
  generate(300, (random, row) => {
    const [area, town] = [Math.round(40 + 100 * random()), pick(random, ["Ash", "Elm"])];
    return { area: row === 7 ? SECRET : area, town, price: Math.round(3000 * area + 9000 * normal(random)) };
  }),
);

/** Runs in the page: puts `last` where the release before the shelf kept its model, and gives all that is stored. */
async function stored(last) {
  const done = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const opening = indexedDB.open("coppice", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("models");
  const models = (await done(opening)).transaction("models", "readwrite").objectStore("models");
  if (last) models.put({ ...last, bytes: new Uint8Array(last.bytes) }, "last");
  const values = await done(models.getAll());
  return values.map((value) =>
    value instanceof Uint8Array ? new TextDecoder().decode(value) : JSON.stringify(value),
  );
}

export function shelfJourneys() {
  journey(
    "models stay on the shelf without their rows, to compare, reopen, download and delete",
    async (user) => {
      const { page, card, see, train, view, button, download, inspect, choose } = user;
      const item = (name) => card("Your models").getByRole("listitem", { name });
      await trainOn(user, houses, async () =>
        assert.match(await card("Worth knowing").textContent(), /Privet/),
      );
      const { file, model, heldOut } = await takeAway(user, houses);
      const { mae } = (await evaluate(model, heldOut)).metrics;
      await page.getByLabel("Forest").check();
      await button("Data").click();
      await page.getByLabel("Use area").uncheck();
      await train(SCORE);
      await view("Models", "Your models");
      await item("Boosted").getByLabel("Name of the model").fill("With the area");
      await page.keyboard.press("Enter");
      assertRounds(await item("With the area").locator(".score strong").textContent(), mae);
      for (const name of ["Forest", "With the area"]) await item(name).getByLabel("Compare").check();
      const row = (name) => page.locator(".comparison tr", { hasText: name }).locator("td").allTextContents();
      assert.deepEqual(
        (await row("Average miss")).map((cell) => cell.endsWith("best")),
        [false, true],
      );
      assert.deepEqual(
        (await row("Leaves out")).map((cell) => cell.trim()),
        ["area", "–"],
      );
      await inspect("shelf");
      await item("With the area").getByRole("button", { name: "Open" }).click();
      await see(card(SCORE));
      assert.ok(await page.getByLabel("Boosted").isChecked());

      await button("Start over").click();
      await page.getByRole("link", { name: /penguin/ }).click();
      await see(card(SCORE));
      await button("Start over").click();
      await page.reload();
      assert.deepEqual(
        await download(() => item("With the area").getByRole("button", { name: "Download" }).click()),
        file,
      );
      await inspect("home-shelf");
      await item("Forest").getByRole("button", { name: "Delete" }).click();
      await button("Delete for good").click();
      await item("Forest").waitFor({ state: "detached" });
      const values = await page.evaluate(stored);
      assert.equal(values.length, 4);
      assert.ok(values.every((value) => !value.includes(SECRET)));
      await choose("Open a file", "renamed.csv", houses);
      await see(page.getByText("Set up like your model “With the area”"));
    },
  );

  journey("the model that an earlier release kept is on the shelf, with its topics' names", async (user) => {
    const { page, go, see, card, button, download } = user;
    const model = await trainTopics(
      generate(40, (_, row) => ["red green blue", "cat dog cow"][row % 2]),
      { topics: 2 },
    );
    const bytes = Array.from(model.save({ metadata: { topicNames: ["", "Mine"] } }));
    const report = { ...model.report, warnings: [{ code: "STRAY_VALUES", message: SECRET }] };
    await go();
    await page.evaluate(stored, { name: "notes.txt", bytes, report });
    await page.reload();
    await card("Your models").getByRole("listitem", { name: "notes.txt" }).waitFor();
    assert.ok((await page.evaluate(stored)).every((value) => !value.includes(SECRET)));
    const saved = await loadModel(await download(() => button("Download").click()));
    assert.deepEqual([saved.names, saved.metadata], [[model.names[0], "Mine"], { topicNames: ["", "Mine"] }]);
    await go("#model=last");
    await see(page.getByRole("button", { name: "Topic 1: Mine" }));
  });
}
