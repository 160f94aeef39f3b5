// hyparquet believes the counts inside a page. One damaged byte can make it fill the heap, which ends the process,
// or loop for ever. Nothing outside it sees those counts, so the bundle gets these bounds.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const MINIBLOCKS = "const valuesPerMiniblock = blockSize / miniblockPerBlock";

/** @type {Record<string, [before: string, after: string][]>} */
const BOUNDS = {
  "encoding.js": [
    ["const count = header >>> 1", "const count = Math.min(header >>> 1, output.length - seen)"],
    [
      "let count = header >> 1 << 3",
      "let count = 8 * Math.min(header >>> 1, Math.ceil((output.length - seen) / 8))",
    ],
  ],
  "delta.js": [
    [
      MINIBLOCKS,
      `${MINIBLOCKS}; if (!(miniblockPerBlock > 0 && valuesPerMiniblock >= 1)) throw new Error("a block has no values")`,
    ],
  ],
};

/** @type {import("esbuild").Plugin} */
export const parquetBounds = {
  name: "parquet-bounds",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]hyparquet[\\/]src[\\/](encoding|delta)\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, "utf8");
      for (const [before, after] of BOUNDS[basename(path)]) {
        if (!contents.includes(before)) throw new Error(`${path} no longer has the line "${before}".`);
        contents = contents.replaceAll(before, after);
      }
      return { contents };
    });
  },
};
