import { prepareDataset, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { continued, testPins } from "../support/pins.js";
import { generate, pick, readVega, toColumns } from "../support/tables.js";

const SHOPS = Array.from({ length: 40 }, (_, shop) => `shop ${shop}`);
const WORDS = ["cheap", "late", "broken", "lovely", "quick", "plain", "heavy", "bright", "worn", "fresh"];

// The data comes from plain arithmetic, since Math.log and its kin may differ between runtimes.
function sale(random, row) {
  const [size, age, shop] = [random(), Math.floor(random() * 50), Math.floor(random() * random() * 40)];
  const rare = random() < 0.03 ? random() : 0;
  const amount = 4 * size * size + age / 25 + (shop % 5) / 2 + 3 * rare + random() + random();
  const features = { size, age: random() < 0.1 ? null : age, shop: SHOPS[shop], rare, noise: random() };
  return { ...features, amount, query: `q${row % 60}` };
}

function sales(count, label = (amount) => amount, { withQueries = false } = {}) {
  const labelled = ({ amount, query, ...features }) => ({
    ...features,
    ...(withQueries && { query }),
    y: label(amount),
  });
  return toColumns(generate(count, sale).map(labelled));
}

const twoClasses = (amount) => (amount > 4.5 ? "yes" : "no");
const threeClasses = (amount) => (amount > 5.5 ? "high" : amount > 3.5 ? "mid" : "low");
const [amounts, two, three] = [undefined, twoClasses, threeClasses].map((label) => sales(1200, label));
const counts = sales(1200, (amount) => Math.floor(amount / 2));
const grades = sales(1200, (amount) => Math.floor(amount / 3), { withQueries: true });
const [manyAmounts, manyLabels] = [undefined, twoClasses].map((label) => sales(130_000, label));
const reviews = generate(500, (random, row) => {
  const words = Array.from({ length: 8 }, () => pick(random, WORDS));
  return { note: words.join(" "), day: new Date(1.7e12 + row * 9e7), y: words.includes("late") + random() };
});

const boost = (table, options) => (run) => trainBoostedTrees(table, { target: "y", ...options, ...run });
const forest = (table, options) => (run) => trainForest(table, { target: "y", ...options, ...run });
const gam = (table, options) => (run) => trainGam(table, { target: "y", ...options, ...run });
const sampled = { rounds: 8, rowFraction: 0.7, featureFraction: 0.7 };

const PINS = [
  ["boosted amounts, no options", boost(amounts), "f61545a965feb778"],
  ["boosted, two classes, no options", boost(two), "5cb164484b48c7b8"],
  [
    "boosted penguins, no options",
    boost(readVega("penguins.json"), { target: "Species" }),
    "e7b9abb5cc21ba39",
  ],
  [
    "boosted, three balanced classes",
    boost(three, { ...sampled, classWeight: "balanced" }),
    "32b9c003f9b8a558",
  ],
  ["boosted amounts of 130,000 rows", boost(manyAmounts, { rounds: 6 }), "74fe3de306b90182"],
  [
    "boosted classes of 130,000 rows",
    boost(manyLabels, { ...sampled, metric: "auc", validation: { fraction: 0.1 } }),
    "da128b310052c2be",
  ],
  [
    "boosted, monotone and weighted",
    boost(amounts, { ...sampled, monotone: { size: 1, age: -1 }, weight: amounts.noise }),
    "2ae14ee4761bb70e",
  ],
  [
    "boosted, penalised",
    boost(amounts, { rounds: 8, l1: 1, l2: 3, minGain: 0.5, smoothing: 0.3, maxDepth: 4 }),
    "2be40911c4d1bdc5",
  ],
  ["boosted, absolute loss", boost(amounts, { ...sampled, loss: "absolute" }), "266ba8e6bdff39e9"],
  ["boosted, Huber loss", boost(amounts, { ...sampled, loss: "huber" }), "f821ff76acea13db"],
  [
    "boosted, quantile loss",
    boost(amounts, { ...sampled, loss: "quantile", quantile: 0.8 }),
    "5e215a8d96e1e9f9",
  ],
  ["boosted, Poisson loss", boost(counts, { ...sampled, loss: "poisson" }), "50fbe93509cc7fbe"],
  [
    "boosted, Tweedie loss",
    boost(counts, { ...sampled, loss: "tweedie", tweediePower: 1.3 }),
    "7b6709c35165b4f0",
  ],
  [
    "boosted ranking",
    boost(grades, {
      group: "query",
      rounds: 30,
      earlyStopping: 3,
      querySampling: 2,
      validation: { fraction: 0.3 },
    }),
    "e00241bd179e66e0",
  ],
  ["boosted with dropout", boost(two, { ...sampled, dropout: 0.5 }), "76f029b11f50e8d9"],
  [
    "boosted from an earlier model",
    continued(boost(two, sampled), boost(two, { rounds: 4, bins: 20 })),
    "8487b46371b6e61a",
  ],
  [
    "boosted text and dates",
    boost(reviews, { rounds: 8, types: { note: "text" }, storage: "compact" }),
    "8c3d72dec145822f",
  ],
  ["a forest of amounts", forest(amounts, { trees: 8 }), "fec62f3167e3a1f3"],
  ["a forest of three classes", forest(three, { trees: 8 }), "c5a8a3f73cb7f7ff"],
  ["a forest of 130,000 rows", forest(manyLabels, { trees: 2, leaves: 200 }), "be074e7245e6723c"],
  ["a GAM of amounts, no options", gam(amounts), "3e5c51cba6e0391a"],
  ["a GAM of three classes", gam(three, { rounds: 5 }), "77be78a5b80d53fd"],
  ["a dataset", (run) => prepareDataset(two, { target: "y", ...run }), "bd2cd6ba5656159a"],
];

testPins("every learner", PINS);
