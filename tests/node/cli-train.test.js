import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  crossValidate,
  evaluate,
  inferTopics,
  loadModel,
  splitRows,
  trainBoostedTrees,
  trainForest,
  trainGam,
  trainTopics,
} from "coppice";
import { readTable } from "coppice/files";
import {
  assertRefused,
  parseCsv,
  put,
  readBack,
  run,
  sales,
  start,
  succeeds,
  toCsv,
} from "../support/command-line.js";
import { randomStream } from "../support/random.js";

const csv = toCsv(sales(300));
const frame = await readTable(csv);
put("sales.csv", csv);

const json = async (args, input) => JSON.parse((await succeeds(`${args} --json`, input)).stdout);
const assertSaved = (name, model, options) =>
  assert.deepEqual(readBack(name), Buffer.from(model.save(options)));

describe("train and evaluate", { concurrency: 2 }, () => {
  test("the saved model is the API's, and the score is of rows that a second model did not see", async () => {
    const { heldOut, importance } = await json(
      "train sales.csv --target price --exclude sold --out price.coppice",
    );
    const options = { target: "price", exclude: ["sold"] };
    assertSaved("price.coppice", await trainBoostedTrees(frame, options));
    const { train, test } = await splitRows(frame, { target: "price" });
    const { metrics, baseline } = await evaluate(
      await trainBoostedTrees(frame.take(train), options),
      frame.take(test),
    );
    assert.deepEqual(heldOut, { rows: 60, metrics, baseline });
    assert.equal(importance[0].feature, "area");
  });

  test("--hold-out saves the model that was scored", async () => {
    const flags = "--group town --loss squared --rounds 5 --hold-out";
    const { heldOut } = await json(`train sales.csv --target price ${flags} --out held.coppice`);
    const options = { target: "price", task: "regression", group: "town" };
    const { train, test } = await splitRows(frame, options);
    const model = await trainBoostedTrees(frame.take(train), { ...options, loss: "squared", rounds: 5 });
    assertSaved("held.coppice", model);
    assert.deepEqual(heldOut.metrics, (await evaluate(model, frame.take(test))).metrics);
  });

  test("rows that are there twice, under different ids, do not flatter the score", async () => {
    const random = randomStream(4);
    const noise = Array.from({ length: 200 }, () => ({ a: random(), b: random(), y: random() }));
    const rows = [...noise, ...noise].map((row) => ({ ...row, stamp: random() }));
    const { heldOut } = await json(
      "train - --target y --exclude stamp --rounds 100 --min-leaf-rows 1",
      toCsv(rows),
    );
    assert.ok(heldOut.metrics.r2 < 0.1, String(heldOut.metrics.r2));
  });

  test("people get the score beside the baseline, the columns, and warnings that name lines and flags", async () => {
    const rows = sales(100).map((row, at) => ({
      ...row,
      area: at === 7 ? "12..5" : row.area,
      price: at === 20 ? "" : row.price,
    }));
    const { stdout, stderr } = await succeeds(
      "train - --target price --rounds 9",
      `Sales of 2024\n\n${toCsv(rows)}`,
    );
    assert.match(stdout, /model +baseline\n +rmse +[\d.]+ +[\d.]+/);
    assert.match(stdout, /area +number +[\d.]+%/);
    assert.match(stdout, /not saved.*--out/);
    assert.match(stderr, /^warning: Column "area", line 11: "12..5".* with --types\.$/m);
    assert.match(stderr, /^warning: Line 24 is/m);
    assert.ok(!stderr.includes("\r"), "a pipe gets no progress bar");
  });

  test("flags give numbers, lists, pairs and switches to their options", async () => {
    const flags =
      "--rounds=5 --types noise=number --types town=category --monotone area=1,noise=-1 --no-bundle";
    await succeeds(
      `train sales.csv --target sold --features area,town --features noise ${flags} --missing -999 --validation 0.25 --positive no --threshold 0.3 --seed 7 --no-score -o flags.coppice`,
    );
    const model = await trainBoostedTrees(await readTable(csv, { missing: ["-999"] }), {
      ...{
        target: "sold",
        features: ["area", "town", "noise"],
        rounds: 5,
        bundle: false,
        seed: 7,
        positive: "no",
        threshold: 0.3,
      },
      ...{
        types: { noise: "number", town: "category" },
        monotone: { area: 1, noise: -1 },
        validation: { fraction: 0.25 },
      },
    });
    assertSaved("flags.coppice", model);
  });

  test("each learner can be chosen, and scored by folds", async () => {
    const { heldOut } = await json(
      "train sales.csv --target sold --learner forest --trees 5 --folds 3 --out forest.coppice",
    );
    assertSaved("forest.coppice", await trainForest(frame, { target: "sold", trees: 5 }));
    assert.deepEqual(
      heldOut.metrics,
      (await crossValidate(trainForest, frame, { target: "sold", trees: 5, folds: 3 })).metrics,
    );
    const { bytes, stderr } = await succeeds(
      "train sales.csv --target price --learner gam --rounds 5 --no-score --out -",
    );
    assert.deepEqual(bytes, Buffer.from((await trainGam(frame, { target: "price", rounds: 5 })).save()));
    assert.match(stderr, /A GAM/);
  });

  test("with --time, the score is of the newest rows", async () => {
    const text = toCsv(sales(100).map((row, at) => ({ day: (at * 37) % 100, ...row })));
    const { heldOut } = await json("train - --target price --time day --rounds 5", text);
    const days = await readTable(text);
    const rowsWhere = (test) => days.take([...days].flatMap(({ day }, row) => (test(day) ? row : [])));
    const model = await trainBoostedTrees(
      rowsWhere((day) => day < 80),
      { target: "price", time: "day", rounds: 5 },
    );
    assert.deepEqual(
      heldOut.metrics,
      (
        await evaluate(
          model,
          rowsWhere((day) => day >= 80),
        )
      ).metrics,
    );
  });

  test("a model is continued in its own file, with a warning about the score", async () => {
    const before = await trainBoostedTrees(frame, { target: "price", rounds: 3 });
    put("grown.coppice", before.save());
    const { warnings } = await json(
      "train sales.csv --target price --rounds 2 --continue-from grown.coppice --out grown.coppice",
    );
    assertSaved(
      "grown.coppice",
      await trainBoostedTrees(frame, { target: "price", rounds: 2, continueFrom: before }),
    );
    assert.ok(warnings.some(({ code }) => code === "SEEN_BEFORE"));
  });

  test("a table too small to score still gives its model", async () => {
    const { heldOut, warnings } = await json("train - --target y --out tiny.coppice", "x,y\n1,a\n2,b\n");
    assert.equal(heldOut, undefined);
    assert.ok(warnings.some(({ code }) => code === "NOT_SCORED"));
    assert.deepEqual((await loadModel(readBack("tiny.coppice"))).classes, ["a", "b"]);
  });

  test("a fault in the validation file is placed in that file", () => {
    put(
      "valid.csv",
      `Title\n\n${toCsv(sales(5).map((row, at) => ({ ...row, area: at === 2 ? "1x2" : row.area })))}`,
    );
    return assertRefused(
      run("train sales.csv --target price --validation valid.csv"),
      1,
      /valid\.csv: .*"area", line 6: "1x2"/,
    );
  });

  test("evaluate gives the API's scores", async () => {
    const model = await trainBoostedTrees(frame, { target: "sold", rounds: 5 });
    const text = toCsv(sales(80, 2));
    const { warnings: _, ...expected } = await evaluate(model, await readTable(text), { threshold: 0.4 });
    const { warnings, rows, ...scores } = await json(
      `evaluate ${put("sold.coppice", model.save())} - --threshold 0.4`,
      text,
    );
    assert.deepEqual(scores, JSON.parse(JSON.stringify(expected)));
    assert.match(
      (await succeeds("evaluate sold.coppice sales.csv")).stdout,
      /accuracy.*class +rows +precision/s,
    );
  });

  test("a terminal gets a progress bar, and Ctrl+C keeps the model so far", async () => {
    const asTerminal = ["--import", "data:text/javascript,process.stderr.isTTY=true"];
    const { child, ended } = start(
      "train sales.csv --target price --rounds 1000000 --out early.coppice",
      asTerminal,
    );
    const hasBar = new Promise((resolve) =>
      child.stderr.on("data", (text) => /\[[#-]+\] +\d+% (training|boosting)/.test(text) && resolve()),
    );
    await Promise.race([hasBar, ended]);
    child.kill("SIGINT");
    // npx passes the same key press on again.
    child.stderr.on("data", (text) => /Stopping/.test(text) && child.kill("SIGINT"));
    const { status, stdout } = await ended;
    assert.equal(status, 130);
    assert.match(stdout, /stopped early/);
    const { treeCount } = await loadModel(readBack("early.coppice"));
    assert.ok(treeCount > 0 && treeCount < 1_000_000);
  });
});

describe("topics", { concurrency: 2 }, () => {
  const THEMES = ["refund card payment invoice charge", "parcel courier delivery depot tracking"].map(
    (words) => words.split(" "),
  );
  const random = randomStream(2);
  const rows = Array.from({ length: 120 }, (_, at) => ({
    when: "03/04/2024",
    body: Array.from({ length: 6 }, () => THEMES[at % 2][Math.floor(5 * random())]).join(" "),
  }));
  const docs = rows.map(({ body }) => body);
  put("reviews.csv", toCsv(rows));

  test("the only column of text gives the API's model, whatever the other columns hold", async () => {
    const { stdout } = await succeeds("topics reviews.csv --out auto.coppice");
    const model = await trainTopics(docs, { topics: "auto" });
    assertSaved("auto.coppice", model, { metadata: { column: "body" } });
    for (const name of model.names) assert.ok(stdout.includes(name), name);
    const { metrics } = await json("evaluate auto.coppice reviews.csv");
    assert.equal(metrics.perplexity, (await inferTopics(model, docs)).perplexity);
  });

  test("predict reads the trained column, and leaves a blank answer without a topic", async () => {
    await succeeds(
      "topics reviews.csv --column body --topics 2 --seeds billing=refund,card --seeds post=parcel --no-stop-words -o two.coppice",
    );
    const model = await loadModel(readBack("two.coppice"));
    const { stdout, stderr } = await succeeds(
      "predict two.coppice -",
      "body,other\nlate parcel,refund my card\n,refund the card now\n",
    );
    const [first, blank] = parseCsv(stdout);
    assert.equal(first.prediction, "post");
    assert.deepEqual([first.share_billing, first.share_post].map(Number), model.infer("late parcel"));
    assert.deepEqual([blank.prediction, blank.share_post], ["", ""]);
    assert.match(stderr, /1 row without a word/);
    await assertRefused(run("predict two.coppice -", "text\nlate parcel\n"), 1, /no column "body".*--column/);
    await assertRefused(run("predict two.coppice reviews.csv --explain"), 2, /--explain is for tree models/);
  });

  test("a wrong or unclear column is refused", async () => {
    await assertRefused(
      run("topics reviews.csv --column bodi"),
      2,
      /--column names the column "bodi".*Did you mean "body"/,
    );
    await assertRefused(run("topics sales.csv"), 2, /--column.*"town"/);
  });
});
