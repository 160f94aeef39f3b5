// A made-up table with a column of every type, in which each has a known effect on `cost`.

import { randomStream } from "./random.js";

const PLANS = ["solo", "family", "__proto__"];
const PHRASES = [
  "the parcel came",
  "a box was sent",
  "it left the depot",
  "our driver called",
  "we packed it",
];

export function orders(count, seed = 0) {
  const random = randomStream(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  return Array.from({ length: count }, () => {
    const [size, plan, broken] = [Math.round(random() * 100), pick(PLANS), random() < 0.3];
    const day = Math.floor(random() * 700);
    const note = [pick(PHRASES), pick(PHRASES), broken ? "but broken" : pick(PHRASES), pick(PHRASES)].join(
      " and ",
    );
    const cost = size / 10 + 3 * PLANS.indexOf(plan) + day / 200 + (broken ? 8 : 0) + random();
    const sent = new Date(Date.UTC(2023, 0, 1 + day)).toISOString().slice(0, 10);
    return { size: random() < 0.1 ? null : size, plan, sent, note, cost };
  });
}

export const ORDER_OPTIONS = {
  features: ["size", "plan", "sent", "note"],
  types: { note: "text" },
  threads: 1,
};

/** Two classes, and three. */
export const dear = (rows) => rows.map(({ cost }) => (cost > 12 ? "yes" : "no"));
export const tiers = (rows) => rows.map(({ cost }) => (cost > 15 ? "high" : cost > 9 ? "middle" : "low"));
