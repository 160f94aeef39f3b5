import assert from "node:assert/strict";
import { loadModel, trainTopics } from "coppice";
import { readCsv } from "coppice/csv";
import { csvOf, generate, pick } from "../../support/tables.js";
import { journey, percent, siteFile } from "./site.js";
import { copyCode, runWebCode } from "./snippets.js";

const MAP = "Topic map";
const TEXT = "Roasted beef chuck, lean and boneless";
const THEMES = [
  "parcel courier delivery late box doorstep tracking",
  "refund invoice charge card bank receipt payment",
  "password login locked reset email browser code",
].map((theme) => theme.split(" "));
const sentence = (random, theme) => Array.from({ length: 6 }, () => pick(random, THEMES[theme])).join(" ");

/** By phone, people only ask about the second theme, or leave the answer blank. */
const answers = csvOf(
  generate(400, (random, row) => {
    const byPhone = row % 4 === 3;
    const answer = byPhone && row % 8 === 3 ? "" : sentence(random, byPhone ? 1 : row % 4);
    return { year: 2021 + (row % 3), channel: byPhone ? "phone" : `shop ${row % 20}`, answer };
  }),
);

const topicWith = (model, word) => model.infer(word).findIndex((share) => share > 0.5);

async function downloadModel({ view, download, button }) {
  await view("Take it away", "The model");
  return loadModel(await download(() => button("Download the model").click()));
}

async function rename({ page }, topic, name) {
  await page.getByRole("button", { name: new RegExp(`^Topic ${topic}:`) }).click();
  await page.getByLabel(`Name of topic ${topic}`).fill(name);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: `Topic ${topic}: ${name}` }).waitFor();
}

export function topicJourneys() {
  journey("topic 3 is the same topic in the chart, the downloads and the API", async (user) => {
    const { page, go, see, card, view, button, bars, download, inspect, choose } = user;
    const foods = await readCsv(siteFile("samples/foods.csv"));
    const expected = await trainTopics(foods.column("food"), { topics: 20 });
    await go("#sample=foods");
    await see(card(MAP));
    assert.deepEqual(await card("All topics").locator("tbody th span").allTextContents(), expected.names);
    await rename(user, 3, "Mine");
    await inspect("topics");
    const frequent = await bars(card("Topic 3"));
    await page.getByLabel("Relevance").fill("0.3");
    const distinctive = (await bars(card("Topic 3"))).map(([word]) => word);
    const [share, line] = (await page.locator(".documents .note").first().textContent()).split(" · ");
    assert.equal(
      share,
      percent(expected.training.mixture(Number(line.slice("line ".length)) - foods.line(0))[3]),
    );

    await view("Take it away", "The model");
    const file = await download(() => button("Download the model").click());
    const model = await loadModel(file);
    assert.deepEqual(model.names, expected.names.with(3, "Mine"));
    assert.deepEqual(
      frequent,
      expected.topWords(3, { count: 12 }).map(({ word, count }) => [word, count.toLocaleString("en")]),
    );
    assert.deepEqual(
      distinctive,
      expected.topWords(3, { count: 12, relevance: 0.3 }).map(({ word }) => word),
    );
    const [tagged] = await readCsv(await download(() => choose("For another file", "new.txt", TEXT)));
    assert.equal(tagged["topic 3: Mine"], Number(model.infer(TEXT)[3].toPrecision(6)));
    const { input, answer } = await runWebCode(await copyCode(user, "Web app"), file);
    assert.deepEqual(answer[3], { topic: 3, name: "Mine", share: model.infer(input.text)[3] });

    await view("Try a text", "A new text");
    await page.getByLabel("Text to tag").fill(TEXT);
    const mixture = model.infer(TEXT);
    const best = mixture.indexOf(Math.max(...mixture));
    assert.deepEqual((await bars(card("Its mixture")))[0], [
      `${best} ${model.names[best]}`,
      percent(mixture[best]),
    ]);

    await page.reload();
    await see(card(MAP));
    await page.getByRole("button", { name: "Topic 3: Mine" }).click();
    assert.deepEqual(await bars(card("Topic 3")), frequent);
  });

  journey(
    "a topic's name and the stop words follow the work through training, a download and a reload",
    async (user) => {
      const { page, go, choose, see, card, button, train, bars, inspect, view } = user;
      const NAME = "Parcels that came late, or were left on somebody else's doorstep";
      const first = await trainTopics((await readCsv(answers)).column("answer"), { topics: "auto" });
      const topic = topicWith(first, "parcel");
      await go();
      await choose("Open a file", "answers.csv", answers);
      await see(card("Columns"));
      await train(MAP);
      await rename(user, topic, NAME);
      assert.deepEqual(
        await page
          .locator('.chart [aria-label="x-axis tick label"]')
          .first()
          .locator("text")
          .allTextContents(),
        ["2021", "2022", "2023"],
      );
      await page.getByLabel("Group by").selectOption("channel");
      await page.getByRole("button", { name: /^Show all values/ }).click();
      assert.equal(new Map(await bars(card(`Topic ${topic} by channel`))).get("phone"), "0.0%");

      await button("courier").click();
      assert.equal(await page.getByLabel("Stop words").inputValue(), "courier");
      await page.getByLabel("Stop words").fill("courier, Bank");
      await button("Add a topic from seed words").click();
      await page.getByLabel("Name of wanted topic 1").fill("Access");
      await page.getByLabel("Seed words of wanted topic 1").fill("password, locked");
      await inspect("topics-steered");
      await button("Train again without 2 words").click();
      await see(page.getByRole("button", { name: "Topic 0: Access" }));
      const model = await downloadModel(user);
      assert.deepEqual([topicWith(model, "login"), model.names[topicWith(model, "parcel")]], [0, NAME]);
      assert.deepEqual(model.metadata, { column: "answer" });
      assert.deepEqual(model.knownWords("courier bank box"), ["box"]);

      await page.reload();
      await see(page.locator(".model-only").getByRole("button", { name: NAME }));
      assert.match(await page.locator(".title").textContent(), /Stop words: courier, Bank/);
      await choose("Open its data", "answers.csv", answers);
      await see(page.locator(".documents"));
      assert.equal(await page.getByLabel("Stop words").inputValue(), "courier, Bank");
      await page.getByLabel("Number of topics").fill("1");
      await train(MAP);
      assert.match(
        await card("Worth knowing").textContent(),
        /No topic of its own is left for the name "Parcels/,
      );
      await view("Models", "Your models");
      assert.equal(await card("Your models").getByRole("listitem").count(), 3);
    },
  );

  journey(
    "without the headers, topics can be cancelled or stopped, and an excerpt is the passage on the topic",
    async ({ page, go, button, see, card, inspect }) => {
      const aside = `${"And so it was that they had all been there, as it were. ".repeat(20)}`;
      const letters = generate(300, (random, row) => {
        const passage = Array.from({ length: 5 }, () => sentence(random, row % 3)).join(". ");
        return `${THEMES[row % 3][0]}. ${aside}${passage}.`;
      });
      await go();
      await button("Paste text").click();
      await page.getByRole("textbox").fill(letters.join("\n"));
      await button("Read as documents").click();
      await see(page.getByText("300 rows"));
      await page.getByLabel("Number of topics").fill("3");
      await page.getByText("Settings").click();
      await page.getByLabel("Sweeps").fill("1000000");
      await button("Train").click();
      await card("Topics so far").waitFor();
      await button("Cancel").click();
      await see(card("Columns"));
      assert.ok(await button("Topics").isDisabled());
      await button("Train").click();
      await card("Topics so far").waitFor();
      await inspect("topics-training");
      await button("Stop and keep").click();
      await see(card(MAP));
      assert.match(await card("How it learned").textContent(), /stopped early/);
      assert.equal(await page.locator(".passage").first().locator("mark").count(), 30);
    },
    { isolated: false },
  );
}
