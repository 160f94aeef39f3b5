import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { evaluate, trainForest } from "coppice";
import { readCsv } from "coppice/csv";
import { assertRounds, figure, numberIn, SCORE, takeAway } from "./results.js";
import { assertShows, journey, percent, siteFile } from "./site.js";
import { copyCode, runEdgeCode, runWebCode } from "./snippets.js";

const sample = (name) => siteFile(`samples/${name}.csv`);

export function tableJourneys() {
  journey(
    "the first screen is small, and a sample trains by keyboard",
    async ({ page, server, go, inspect, see, card }) => {
      await go();
      await page.evaluate(() => document.fonts.ready);
      const sizes = [...new Set(server.requests)].map(
        (path) => gzipSync(siteFile(path.slice("/dist/".length) || "index.html")).length,
      );
      assert.ok(sizes.reduce((sum, size) => sum + size) < 200_000);
      await inspect("home");
      for (let stop = 0; stop < 4; stop++) await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      await see(card(SCORE));
      assert.equal(await page.locator("h1:focus").textContent(), "Palmer penguins");
      await page.goBack();
      await card("Your models").waitFor();
    },
  );

  journey("a classifier's scores, explanations, downloads and code agree with the API", async (user) => {
    const { page, go, see, card, view, inspect, bars, download, choose } = user;
    await go("#sample=penguins");
    await see(card(SCORE));
    const { file, model, output, table, heldOut } = await takeAway(user, sample("penguins"));
    assert.deepEqual(output.column("predicted"), model.predictBatch(table));
    assert.equal(output.at(3)["probability of Gentoo"], model.probability(table.at(3), "Gentoo"));
    const { input, answer } = await runWebCode(await copyCode(user, "Web app"), file);
    assert.deepEqual(answer.probabilities, model.probabilities(input));
    const edge = await copyCode(user, "Edge function");
    assert.deepEqual(await (await runEdgeCode(edge, file, input)).json(), answer);
    assert.equal((await runEdgeCode(edge, file, { ...input, "Body Mass (g)": "heavy" })).status, 400);
    const second =
      "Island;Beak Length (mm);Beak Depth (mm);Flipper Length (mm);Body Mass (g);Sex\nBiscoe;47,5;14,2;215;5000;male";
    const [row] = await readCsv(await download(() => choose("For another file", "new.csv", second)));
    assert.equal(row["probability of Gentoo"], model.probability(row, "Gentoo"));
    await inspect("take-away");

    await view("Score", SCORE);
    const { metrics, baseline, confusion } = await evaluate(model, heldOut);
    assert.match(
      await page.locator(".verdict").textContent(),
      new RegExp(`${percent(metrics.accuracy)}.*${percent(baseline.accuracy)}`),
    );
    assertShows(await figure(page, "Log loss"), metrics.logloss);
    assert.deepEqual(
      (await page.locator(".confusion tbody td").allTextContents()).map(Number),
      confusion.flat(),
    );
    const line = Number(await card("The worst predictions").locator("td").first().textContent());
    const worst = table.at(line - table.line(0));
    const chance = (bird) => model.probability(bird, bird.Species);
    assert.equal(chance(worst), Math.min(...Array.from(heldOut, chance)));
    const weakest = (await evaluate(model, heldOut)).classes.toSorted((a, b) => a.f1 - b.f1)[0];
    assert.deepEqual(
      await card("Class by class").locator("tbody tr").first().locator("*").allTextContents(),
      [weakest.label, String(weakest.rows), percent(weakest.recall), percent(weakest.precision)],
    );
    await inspect("score-classes");

    await view("Explain", "One tree");
    const gain = model.importance().reduce((sum, one) => sum + one.gain, 0);
    assert.deepEqual(
      await bars(card("What matters most")),
      model.importance().map((one) => [one.feature, percent(one.gain / gain)]),
    );
    assert.equal(await page.locator(".tree strong").first().textContent(), model.tree(0).nodes[0].feature);
    await inspect("explain");
    const dots = await card("Which way each column pushes").locator("circle").allTextContents();
    const biscoe = Array.from(heldOut).filter(({ Island }) => Island === "Biscoe");
    const islandEffects = biscoe.map(
      (bird) => 100 * model.explain(bird, { label: "Adelie", scale: "output" }).contributions[0].effect,
    );
    const drawn = dots
      .filter((title) => title.startsWith("Island: Biscoe"))
      .map((title) => /\((.*)\)/.exec(title)[1]);
    const order = (a, b) => a - b;
    assert.deepEqual(
      drawn.map(numberIn).sort(order),
      islandEffects.map((effect) => Number(effect.toFixed(1)) + 0).sort(order),
    );

    await view("What if", "The model says");
    await page.getByLabel("Beak Length (mm)").fill("58");
    const changed = { ...input, "Beak Length (mm)": 58 };
    await card("The model says").getByText("Beak Length (mm) 58").waitFor();
    const shown = new Map(await bars(card("The model says")));
    assert.equal(shown.get("Chinstrap"), percent(model.probability(changed, "Chinstrap")));
    assertRounds(
      shown.get("Beak Length (mm) 58"),
      100 *
        model.explain(changed, { scale: "output" }).contributions.find(({ value }) => value === 58).effect,
    );
    await inspect("what-if");

    await view("Under the hood", "How each column is stored");
    if (await page.evaluate(() => navigator.hardwareConcurrency > 1)) {
      await user.button("Race").click();
      await see(page.getByText("the same, byte for byte"));
    }
    await inspect("hood");
  });

  journey("a GAM's settings go in the URL, and its model survives a reload", async (user) => {
    const { page, go, see, card, view, inspect, train } = user;
    await go("#sample=weather&rounds=20");
    await see(card(SCORE));
    await view("Data", "Columns");
    await page.getByLabel("Use temp_min").uncheck();
    await page.getByLabel("GAM").check();
    await page.getByText("Settings").click();
    await page.getByLabel("Rounds").fill("60");
    await inspect("data");
    await train(SCORE);
    assert.match(page.url(), /#sample=weather&rounds=60&learner=gam&exclude=temp_min$/);
    await inspect("score-amounts");
    const { file, model, heldOut } = await takeAway(user, sample("weather"));
    assert.deepEqual(
      model.features.map(({ name }) => name),
      ["location", "date", "precipitation", "wind", "weather"],
    );

    await page.reload();
    await see(card(SCORE));
    assertShows(await figure(page, "RMSE"), (await evaluate(model, heldOut)).metrics.rmse);
    await view("Explain", "The whole model, column by column");
    const { categories, effects } = model.shapes().find(({ feature }) => feature === "location");
    assertRounds(
      new Map(await user.bars(page.locator(".shapes"))).get("Seattle"),
      effects[categories.indexOf("Seattle")],
    );
    await inspect("shapes");
    assert.deepEqual((await takeAway(user, sample("weather"))).file, file);
  });

  journey(
    "without the headers it trains the API's own model on one thread, and says why",
    async (user) => {
      await user.go("#sample=penguins&learner=forest&rounds=30&seed=4");
      await user.see(user.card(SCORE));
      const { file, training } = await takeAway(user, sample("penguins"));
      assert.deepEqual(
        new Uint8Array(file),
        (await trainForest(training, { target: "Species", trees: 30, seed: 4 })).save(),
      );
      await user.view("Under the hood", "The engine");
      assert.equal(await figure(user.page, "Threads"), "1");
      assert.match(await user.card("The engine").textContent(), /Cross-Origin-Opener-Policy/);
      assert.match(siteFile("_headers").toString(), /Cross-Origin-Embedder-Policy: require-corp/);
    },
    { isolated: false },
  );

  journey(
    "a long run draws live curves, and can be cancelled or stopped",
    async ({ page, go, button, card, see, inspect }) => {
      const growing = () => page.getByText("Validation rows").waitFor();
      await go("#sample=flights&rounds=50000&learningRate=0.02");
      await growing();
      await inspect("training");
      await button("Cancel").click();
      await see(card("Columns"));
      assert.ok(await button("Score").isDisabled());
      await button("Train").click();
      await growing();
      await button("Stop and keep").click();
      await see(card(SCORE));
      assert.match(await card(SCORE).textContent(), /stopped early/);
      assert.ok(Number(await figure(page, "AUC")) > 0.6);
      await inspect("score-stopped");
    },
  );
}
