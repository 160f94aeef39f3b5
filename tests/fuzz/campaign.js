// Runs one target in this process, under supervise.js. A target exports `generate(dice)`, which gives bytes,
// `open(bytes, dice)` and `use(opened, dice)`. Case n depends on n alone, so any case can be run again.

import { writeSync } from "node:fs";
import { inspect } from "node:util";
import { Dice } from "./dice.js";
import { unlessRefused } from "./verdict.js";

const MAX_CPU_SECONDS = 10;
const MAX_RESIDENT_BYTES = 1e9;

const { name, first, cases, seconds } = JSON.parse(process.argv[2]);
const target = await import(`./targets/${name}.js`);
// Written at once, so that the supervisor knows which case it is that never returns.
const tell = (message) => writeSync(3, `${JSON.stringify(message)}\n`);

const end = performance.now() + (seconds ?? Infinity) * 1000;
for (let index = first; index < first + (cases ?? Infinity) && performance.now() < end; index++) {
  tell({ started: index });
  const dice = new Dice(index);
  const bytes = target.generate(dice);
  const before = process.cpuUsage();
  try {
    const opened = await unlessRefused(() => target.open(bytes, dice));
    if (opened) {
      tell({ opened: index });
      await target.use(opened, dice);
    }
    const { user, system } = process.cpuUsage(before);
    if (user + system > MAX_CPU_SECONDS * 1e6) throw new Error(`It took ${(user + system) / 1e6} s of CPU.`);
  } catch (error) {
    tell({ fault: inspect(error).slice(0, 2000) });
  }
  const resident = process.resourceUsage().maxRSS * 1024;
  if (resident > MAX_RESIDENT_BYTES) throw new Error(`The process grew to ${resident} bytes.`);
}
