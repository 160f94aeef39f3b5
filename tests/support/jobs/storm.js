import { digest, KINDS, seededRandom } from "./kinds.js";
import { MISHAPS, SHORT_KINDS } from "./mishaps.js";

const random = seededRandom(7);
const pick = (items) => items[Math.floor(random() * items.length)];
const prepared = new Map();

/** Runs jobs of random kinds, a quarter of them with a mishap. Resolves with whatever did not end as it should. */
export async function storm(jobs, threads) {
  const surprises = [];
  for (let i = 0; i < jobs; i++) {
    const kind = pick(Object.keys(KINDS));
    if (!prepared.has(kind)) {
      const run = await KINDS[kind]();
      prepared.set(kind, { run, usual: await digest(await run({ threads })) });
    }
    const { run, usual } = prepared.get(kind);
    if (random() < 0.25) {
      const possible = Object.entries(MISHAPS).filter(
        ([, m]) => !(m.needsLongJob && SHORT_KINDS.includes(kind)),
      );
      const [mishap, { happen, expected }] = pick(possible);
      const outcome = await happen(run, threads);
      if (!expected.test(outcome)) surprises.push(`${kind} with ${mishap}: ${outcome}`);
    } else if ((await digest(await run({ threads }))) !== usual) surprises.push(`${kind} gave other bytes`);
  }
  return surprises;
}
