import assert from "node:assert/strict";
import { loadModel } from "coppice";
import { readCsv } from "coppice/csv";
import { journey, percent } from "./site.js";
import { copyCode, runWebCode } from "./snippets.js";

const TEXT = "Congress must cut taxes so that families can pay for schools and health care";

export function topicJourneys() {
  journey("topic 3 is the same topic in the chart, the downloads and the API", async (user) => {
    const { page, go, see, card, view, button, bars, download, inspect, choose } = user;
    const shownWords = async () => (await bars(card("Topic 3"))).map(([word]) => word);
    await go("#sample=addresses&iterations=100000");
    await card("Topics so far").waitFor();
    await card("Learning").locator("svg").waitFor();
    await inspect("topics-training");
    await button("Stop and keep").click();
    await see(card("Topic map"));
    await page.getByRole("button", { name: /^Topic 3:/ }).click();
    await page.getByLabel("Name of topic 3").fill("Mine");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Topic 3: Mine" }).waitFor();
    await inspect("topics");
    const frequent = await bars(card("Topic 3"));
    await page.getByLabel("Relevance").fill("0.3");
    const distinctive = await shownWords();
    const marked = await page.locator("mark").allTextContents();
    const [share, row] = (await page.locator(".documents .note").first().textContent()).split(" · ");
    await page.getByLabel("Group by").selectOption("party");
    const byParty = new Map(await bars(card("Topic 3 by party")));

    await view("Take it away", "The model");
    const file = await download(() => button("Download the model").click());
    const model = await loadModel(file);
    assert.equal(model.metadata.topicNames[3], "Mine");
    assert.deepEqual(
      frequent,
      model.topWords(3, { count: 12 }).map(({ word, count }) => [word, count.toLocaleString("en")]),
    );
    assert.deepEqual(
      distinctive,
      model.topWords(3, { count: 12, relevance: 0.3 }).map(({ word }) => word),
    );
    const top = model.topWords(3, { count: 30 }).map(({ word }) => word);
    assert.ok(marked.length > 0 && marked.every((word) => top.includes(word.toLowerCase())));
    const output = await readCsv(await download(() => button("For this data").click()));
    const shares = output.column("topic 3: Mine");
    assert.equal(share, percent(shares[Number(row.slice("row ".length))]));
    const whigs = shares.filter((_, at) => output.column("party")[at] === "Whig");
    assert.equal(byParty.get("Whig"), percent(whigs.reduce((sum, one) => sum + one) / whigs.length));
    const [tagged] = await readCsv(await download(() => choose("For another file", "new.txt", TEXT)));
    assert.equal(tagged["topic 3: Mine"], Number(model.infer(TEXT)[3].toPrecision(6)));
    const { input, answer } = await runWebCode(await copyCode(user, "Web app"), file);
    assert.deepEqual(answer[3], { topic: 3, name: "Mine", share: model.infer(input.text)[3] });

    await view("Try a text", "A new text");
    await page.getByLabel("Text to tag").fill(TEXT);
    const mixture = model.infer(TEXT);
    const [[label, amount]] = await bars(card("Its mixture"));
    assert.deepEqual(
      [Number.parseInt(label, 10), amount],
      [mixture.indexOf(Math.max(...mixture)), percent(Math.max(...mixture))],
    );
    await inspect("try-text");

    await page.reload();
    await see(card("Topic map"));
    await page.getByRole("button", { name: "Topic 3: Mine" }).click();
    assert.deepEqual(await bars(card("Topic 3")), frequent);
    await go("#model=last");
    await see(page.locator(".model-only").getByRole("button", { name: "Topic 3: Mine" }));
  });

  journey("pasted documents give topics, and a clicked word becomes a stop word", async (user) => {
    const { page, go, button, see, card, train, inspect } = user;
    const themes = ["parcel courier delivery late box", "refund invoice charge card bank"].map((theme) =>
      theme.split(" "),
    );
    const lines = Array.from({ length: 60 }, (_, i) =>
      themes[i % 2].filter((_, word) => word !== i % 5).join(", "),
    );
    await go();
    await button("Paste text").click();
    await page.getByRole("textbox").fill(lines.join("\n"));
    await inspect("paste");
    await button("Read as documents").click();
    await see(page.getByText("60 rows"));
    await page.getByLabel("Number of topics").fill("2");
    await train("Topic map");
    const word = await page.locator(".word").first().textContent();
    await button(word).click();
    await button("Train again without 1 word").click();
    await page.locator(".word[aria-pressed=true]").waitFor({ state: "detached" });
    await see(card("Topic map"));
    const listed = await card("All topics").textContent();
    assert.deepEqual(
      themes.flat().filter((one) => !listed.includes(one)),
      [word],
    );
  });
}
