import assert from "node:assert/strict";
import { test } from "node:test";
import { loadModel, trainBoostedTrees, trainGam } from "coppice";
import { exportLightGbm } from "coppice/interop";
import { assertClose } from "../support/assert-close.js";
import { dear, ORDER_OPTIONS, orders, tiers } from "../support/orders.js";
import { withTreesOnly } from "../support/trees-only.js";

const rows = orders(800);
const fresh = orders(200, 1);
const [row] = fresh.filter(({ size, note }) => size !== null && note.includes("broken"));
const train = (trainer, target) => trainer(rows, { ...ORDER_OPTIONS, target, rounds: 40 });
const regressor = await train(trainBoostedTrees, "cost");
const binary = await train(trainBoostedTrees, dear(rows));
const multiple = await train(trainBoostedTrees, tiers(rows));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const effects = (list) => list.map(({ effect }) => effect);
const total = ({ baseline, contributions }) => baseline + sum(effects(contributions));

test("one row, a batch and a loaded model agree to the bit", async () => {
  for (const model of [regressor, binary, multiple]) {
    const loaded = await loadModel(model.save());
    const arrays = fresh.map((one) => model.features.map(({ name }) => one[name]));
    assert.deepEqual(
      arrays.map((one) => loaded.predict(one)),
      [...model.predictBatch(fresh)],
    );
    assert.deepEqual(
      fresh.flatMap((one) => loaded.margins(one)),
      [...model.predictBatch(fresh, { output: "margin" })],
    );
    if (!model.classes) continue;
    assert.deepEqual(
      fresh.flatMap((one) => model.probabilities(one)),
      [...loaded.predictBatch(fresh, { output: "probability" })],
    );
    assert.deepEqual(
      model.classes.map((label) => model.probability(row, label)),
      model.probabilities(row),
    );
  }
  assertClose(binary.probability(row), 1 / (1 + Math.exp(-binary.margins(row)[0])), 1e-15);
});

test("cells are read in each of their spellings", () => {
  const same = (column, cells, others = {}) => {
    const predictions = cells.map((cell) => regressor.predict({ ...row, ...others, [column]: cell }));
    assert.equal(new Set(predictions).size, 1, `${column}: ${predictions}`);
    return predictions[0];
  };
  assert.notEqual(
    same("size", [null, undefined, Number.NaN, ""]),
    same("size", [0, "0", " 0.0 ", 0n, false]),
  );
  same("size", [39, "39", "3.9e1", 39n], { extra: {} });
  assert.notEqual(same("plan", ["__proto__", " __PROTO__ "]), same("plan", ["solo", "Solo"]));
  same("plan", [null, "", "constructor", 7]);
  const time = Date.UTC(2024, 5, 30, 23, 30);
  same("sent", [
    new Date(time),
    time,
    "2024-06-30T23:30",
    "2024-06-30 23:30:00.000Z",
    "30 June 2024 11:30 PM",
  ]);
  same("note", ["BROKEN!", "broken", "<b>broken</b>"]);
});

test("the order of a row's keys, other keys and inherited ones do not matter", () => {
  const entries = Object.entries(row);
  const swapped = [entries[0], entries[2], entries[1], ...entries.slice(3)];
  const forms = [
    row,
    Object.create(row),
    { id: 1, ...row },
    ...[swapped, entries.toReversed()].map(Object.fromEntries),
  ];
  const expected = regressor.predictBatch([row])[0];
  for (const form of forms) {
    for (const other of fresh.slice(0, 70))
      assert.equal([other, form].map((one) => regressor.predict(one))[1], expected);
  }
});

test("a row that cannot be read is refused, with its column", () => {
  const wrong = {
    size: ["12 kg", "0x10", "1,500", [1], new Date(0)],
    sent: ["03/04/2024", "2023-02-29", "2024-01-01T25:00", true],
    plan: [{}],
  };
  for (const [column, cells] of Object.entries(wrong)) {
    for (const cell of cells)
      assert.throws(() => regressor.predict({ ...row, [column]: cell }), { code: "INVALID_DATA", column });
  }
  for (const notRow of [null, "row", [1, 2], [row, row, row, row]]) {
    assert.throws(() => regressor.predict(notRow), { code: "INVALID_DATA" });
  }
});

test("an absent key is an error unless the column had missing values, or it is allowed", () => {
  const { plan, size, ...rest } = row;
  assert.throws(() => regressor.predict({ ...rest, Plan: plan }), {
    column: "plan",
    message: /It has "Plan"/,
  });
  assert.equal(regressor.predict(rest, { allowAbsent: true }), regressor.predict({ ...rest, plan: null }));
});

test("questions that a model cannot answer are refused", () => {
  const calls = [
    () => regressor.probability(row),
    () => regressor.predictBatch(fresh, { output: "probability" }),
    () => multiple.probability(row),
    () => binary.probability(row, "maybe"),
    () => binary.explain(row, { output: 1 }),
    () => binary.predict(row, { allowAbsnet: true }),
    () => binary.tree(binary.treeCount),
  ];
  for (const call of calls) assert.throws(call, { code: "INVALID_OPTION" });
});

test("explanations sum to the margin of their class, and a text's words to its effect", () => {
  for (const one of fresh.slice(0, 20)) {
    assertClose(total(regressor.explain(one)), regressor.predict(one), 1e-12);
    const [margin] = binary.margins(one);
    assertClose(
      [total(binary.explain(one)), total(binary.explain(one, { label: "no" }))],
      [margin, -margin],
      1e-12,
    );
    assertClose(
      multiple.classes.map((label) => total(multiple.explain(one, { label }))),
      multiple.margins(one),
      1e-12,
    );
    assert.deepEqual(
      [binary.explain(one).label, multiple.explain(one).label],
      ["yes", multiple.predict(one)],
    );
  }
  const { contributions } = regressor.explain(row);
  assert.deepEqual(
    contributions.map(({ feature, value }) => [feature, value]),
    ORDER_OPTIONS.features.map((name) => [name, row[name]]),
  );
  const { words, effect } = contributions[3];
  assertClose(sum(effects(words)), effect, 1e-12);
  assert.match(words[0].word, /but|broken/);
  assert.ok(effect > 3);
});

/** A cell, or the `part` of a date. */
function cellOf(one, feature, part) {
  if (!part) return one[feature];
  const date = new Date(one[feature]);
  const [month, day] = [date.getUTCMonth(), date.getUTCDate()];
  const yearday = (Date.UTC(2000, month, day) - Date.UTC(2000, 0, 0)) / 86_400_000;
  return { time: +date, month: month + 1, weekday: date.getUTCDay(), hour: date.getUTCHours(), day, yearday }[
    part
  ];
}

function walk({ nodes }, one) {
  let [node] = nodes;
  while ("feature" in node) {
    const { feature, word, part, categories, threshold = Number.POSITIVE_INFINITY } = node;
    const value = word
      ? one.note.split(" ").filter((other) => other === word).length
      : cellOf(one, feature, part);
    const left =
      value === null ? node.missing === "left" : categories ? categories.includes(value) : value <= threshold;
    node = nodes[left ? node.left : node.right];
  }
  return node.value;
}

test("the trees, as JSON, give the model's predictions and importance", async () => {
  const alone = await withTreesOnly(regressor);
  const trees = Array.from({ length: regressor.treeCount }, (_, index) =>
    JSON.parse(JSON.stringify(regressor.tree(index))),
  );
  assert.deepEqual(regressor.tree(3), trees[3]);
  const bases = fresh.map((one) => alone.predict(one) - sum(trees.map((tree) => walk(tree, one))));
  assertClose(
    bases,
    bases.map(() => bases[0]),
    1e-12,
  );
  const importance = regressor.importance();
  for (const { feature, gain, splits } of alone.importance()) {
    const own = trees.flatMap(({ nodes }) => nodes).filter((node) => node.feature === feature);
    assertClose([gain, splits], [sum(own.map((node) => node.gain)), own.length], 1e-12);
  }
  assert.deepEqual([importance[0].feature, importance[3].feature], ["note", "sent"]);
});

function effectOf({ feature, part, word, edges, categories, effects, missing }, one) {
  const cell = cellOf(one, feature, part);
  if (cell === null) return missing;
  if (categories) return effects[categories.indexOf(cell)];
  const value = word ? cell.split(" ").filter((other) => other === word).length : cell;
  return effects[edges.filter((edge) => edge < value).length];
}

test("a GAM's shapes and intercept sum to its margin", async () => {
  const margin = (intercept, shapes) => (one) => intercept + sum(shapes.map((shape) => effectOf(shape, one)));
  const gam = await loadModel((await train(trainGam, "cost")).save());
  assertClose(fresh.map(margin(gam.intercept, gam.shapes())), gam.predictBatch(fresh), 1e-12);
  const three = await train(trainGam, tiers(rows));
  const margins = three.classes.map((label, index) =>
    margin(three.intercepts[index], three.shapes({ label })),
  );
  assertClose(
    margins.map((of) => of(row)),
    three.margins(row),
    1e-12,
  );
  assert.deepEqual(
    [three.intercept, three.shapes()],
    [three.intercepts[2], three.shapes({ label: three.classes[2] })],
  );
});

test("what LightGBM's format cannot hold is refused by name", async () => {
  await assert.rejects(exportLightGbm(regressor), { code: "UNSUPPORTED_MODEL", column: "sent" });
  const target = rows.map(({ cost }) => cost);
  const tables = [
    [{ note: rows.map(({ note }) => note) }, "note", { note: "text" }],
    [{ tiny: target.map((cost) => cost * 1e-50) }, "tiny"],
    [{ a_b: [...target], "a b": [...target] }, "a b"],
  ];
  for (const [table, column, types] of tables) {
    const model = await trainBoostedTrees(table, { target, types, rounds: 1, threads: 1 });
    await assert.rejects(exportLightGbm(model), { code: "UNSUPPORTED_MODEL", column });
  }
});
