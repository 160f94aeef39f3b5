import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { evaluate, prepareDataset, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { MATCHED, needsReference, peerResult, readSparse, readTable } from "../support/reference.js";

const lossOf = ({ logloss, mlogloss, rmse }) => logloss ?? mlogloss ?? rmse;

function assertWithin(context, metrics, peer, allowance) {
  const ratio = lossOf(metrics) / lossOf(peer);
  context.diagnostic(`${lossOf(metrics).toPrecision(5)}, ${ratio.toFixed(3)} of the peer's`);
  assert.ok(ratio <= 1 + allowance, `the loss is ${ratio} of the peer's`);
}

const COMPARISONS = [
  {
    title: "boosting with matched settings",
    train: trainBoostedTrees,
    options: MATCHED,
    peer: ["matched", "lightgbm"],
    allowances: { adult: 0.02, housing: 0.02, diamonds: 0.02, flights: 0.02, letter: 0.1 },
  },
  {
    title: "DART",
    train: trainBoostedTrees,
    options: { ...MATCHED, dropout: 0.1 },
    peer: ["dart", "lightgbm"],
    allowances: { adult: 0.03 },
  },
  {
    title: "the forest",
    train: trainForest,
    peer: ["random_forest", "scikit-learn"],
    allowances: { adult: 0.03, housing: 0.03, diamonds: 0.03, letter: 0.03 },
  },
  {
    title: "the GAM",
    train: trainGam,
    peer: ["ebm", "interpret-core"],
    allowances: { adult: 0.03, housing: 0.03, diamonds: 0.03 },
  },
];

describe("test losses beside other libraries'", needsReference, () => {
  for (const { title, train, options, peer, allowances } of COMPARISONS) {
    for (const [name, allowance] of Object.entries(allowances)) {
      test(`${name}: ${title} is within ${allowance * 100}% of ${peer[1]}`, async (context) => {
        const { train: table, test: held, target } = readTable(name);
        const { metrics } = await evaluate(await train(table, { target, ...options }), held);
        assertWithin(context, metrics, peerResult(name, ...peer), allowance);
      });
    }
  }

  test("reviews: 48,487 sparse columns are within 2% of lightgbm, in under 300 MB", async (context) => {
    const { train, test: held } = readSparse("reviews");
    const model = await trainBoostedTrees(train.table, { target: train.target, ...MATCHED });
    const { metrics } = await evaluate(model, held.table, { target: held.target });
    assertWithin(context, metrics, peerResult("reviews", "matched", "lightgbm"), 0.02);
    assert.ok(model.report.peakBytes < 300e6, `${model.report.peakBytes} bytes`);
  });

  test("rank: NDCG@10 is at least 0.72", async (context) => {
    const {
      train: { table, ...roles },
      test: { table: held, ...heldRoles },
    } = readSparse("rank");
    for (const options of [MATCHED, {}]) {
      const { metrics } = await evaluate(
        await trainBoostedTrees(table, { ...roles, ...options }),
        held,
        heldRoles,
      );
      context.diagnostic(metrics["ndcg@10"].toFixed(4));
      assert.ok(metrics["ndcg@10"] >= 0.72, `${metrics["ndcg@10"]}`);
    }
  });

  test("agaricus: 126 columns become at most 30, and lose nothing", async () => {
    const { train, test: held } = readSparse("agaricus");
    const dataset = await prepareDataset(train.table, { target: train.target });
    assert.ok(dataset.columns.length <= 30, `${dataset.columns.length} columns`);
    const { bins, ...options } = MATCHED;
    const model = await trainBoostedTrees(dataset, options);
    const unbundled = await trainBoostedTrees(train.table, {
      target: train.target,
      bundle: false,
      ...options,
    });
    assert.deepEqual(model.save(), unbundled.save());
    assert.equal((await evaluate(model, held.table, { target: held.target })).metrics.accuracy, 1);
  });
});
