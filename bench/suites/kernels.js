// The histogram kernels, one at a time. The constants in src/dataset/storage.rs come from here.

import { randomStream } from "../data.js";
import { loadBenchEngine } from "../engine.js";
import { bestOf, time } from "../measure.js";

const LEAF_SHARES = [1, 0.1, 0.01, 0.001, 0.0001];
const PANEL_COLUMNS = 28;

/** @typedef {{ name: string, label?: string, codes?: number, density: number, clustered?: boolean }} Case */

/** @type {Case[]} */
const COLUMNS = [
  ...[0, 4, 8, 10, 16].map((bits) => ({
    name: "dense",
    label: `dense-${bits}`,
    codes: 2 ** bits,
    density: Math.sign(bits),
  })),
  ...["dense", "sparse", "run-length", "segmented"].flatMap((name) => [
    ...[0.5, 0.1, 0.01].map((density) => ({ name, density })),
    { name, density: 0.5, clustered: true },
  ]),
];

/** @type {Case[]} */
const PANELS = [
  ...["bare loop", "narrow panel", "wide panel"].map((name) => ({ name, density: 1 })),
  ...[0.1, 0.01].map((density) => ({ name: "wide panel", density })),
  ...[0.5, 0.1, 0.01].map((density) => ({ name: "sparse panel", density })),
];

/** @param {{ smoke: boolean }} mode */
export default async function kernels({ smoke }) {
  const engine = await loadBenchEngine(smoke);
  const rows = smoke ? 50_000 : 1_000_000;
  const random = randomStream(1);
  const all = Uint32Array.from({ length: rows }, (_, row) => row);
  const leaves = LEAF_SHARES.map((share) => all.filter(() => random() < share));

  /**
   * @param {Case[]} cases
   * @param {number} columns how many a kernel sums at once
   */
  async function measure(cases, columns) {
    const lines = [];
    for (const { name, label = name, codes = 255, density, clustered = false } of cases) {
      const kernel = engine.BenchKernel.of(name, rows, codes, density, clustered);
      const costs = [];
      for (const leaf of leaves) {
        kernel.set_leaf(leaf);
        const times = Math.ceil(rows / 4 / columns / leaf.length);
        const { best } = await bestOf({ best: () => time(() => kernel.run(times)) }, 5);
        costs.push((1e9 * best.seconds) / times / leaf.length / columns);
      }
      lines.push([label, `${density}${clustered ? ", in runs" : ""}`, kernel.bytes() / rows, ...costs]);
      kernel.free();
    }
    return lines;
  }

  const columns = ["Kernel", "Density", "Bytes a row", ...LEAF_SHARES.map((share) => `Leaf of ${share}`)];
  const method = `Nanoseconds for each row of the leaf and each column, as wasm in Node, on ${rows.toLocaleString("en-US")} rows; the best of five. Density is the share of rows off the default bin. A small leaf is summed many times over, so it is cached.`;
  return [
    {
      title: "Column encodings",
      method: `${method} These kernels are what \`storage: "compact"\` trains on. Unless its name says otherwise, a column has 255 bins.`,
      columns,
      rows: await measure(COLUMNS, 1),
    },
    {
      title: "Row-major panels, and the machine's limit",
      method: `The same, for ${PANEL_COLUMNS} columns at once, with fetching the rows and their gradients. These are what \`storage: "auto"\` trains on. The bare loop does the same byte loads and 64-bit adds on data that stays in the first-level cache.`,
      columns,
      rows: await measure(PANELS, PANEL_COLUMNS),
    },
  ];
}
