// npm run fuzz -- [target ...] [--seconds 600] [--first N] [--cases N] [--no-build]

import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { installAndBuild } from "../../pkg-scripts/setup.js";
import { fuzz, TARGETS } from "./supervise.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: "string", default: "600" },
    first: { type: "string", default: String(randomInt(2 ** 30)) },
    cases: { type: "string", default: "Infinity" },
    "no-build": { type: "boolean" },
  },
});
const extent = { seconds: +values.seconds, first: +values.first, cases: +values.cases };
if (Object.values(extent).some(Number.isNaN)) throw new Error("--seconds, --first and --cases take numbers.");
if (!values["no-build"]) installAndBuild();

/** Faults that differ only in their numbers are most likely one fault. */
const kindOf = (message) => message.split("\n", 2).join().replace(/\d+/g, "");

for (const name of positionals.length > 0 ? positionals : TARGETS) {
  const start = performance.now();
  const { cases, opened, faults } = await fuzz(name, extent);
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(
    `${name}: ${cases} cases from ${extent.first} in ${seconds} s, ${opened} opened, ${faults.length} faults`,
  );
  for (const { index, message } of new Map(faults.map((fault) => [kindOf(fault.message), fault])).values()) {
    console.log(`\nnpm run fuzz -- ${name} --first ${index} --cases 1\n${message}\n`);
    process.exitCode = 1;
  }
}
