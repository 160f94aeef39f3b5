import { CoppiceError } from "../../core/errors.js";
import type { Outcomes } from "../../schema/target/outcomes.js";

/** Gives 0 to `count` - 1 in an order that the seed decides, by the inside-out Fisher-Yates shuffle. */
function shuffled(count: number, seed: number): Uint32Array {
  let state = (seed ^ Math.imul(seed / 2 ** 32, 0x85ebca6b)) >>> 0;
  // A Weyl sequence goes through MurmurHash3's finaliser. It uses only integers, so every runtime agrees.
  const random = (): number => {
    state = (state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const order = new Uint32Array(count);
  for (let item = 0; item < count; item++) {
    const place = Math.floor(random() * (item + 1));
    order[item] = order[place];
    order[place] = item;
  }
  return order;
}

/** Each row's fold. Folds are of equal size, each class is spread evenly over them, and a query stays whole. */
export function assignFolds({ values, classes, groups }: Outcomes, folds: number, seed: number): Uint32Array {
  const units = groups ? groups.reduce((most, query) => Math.max(most, query), 0) + 1 : values.length;
  if (units < folds) {
    const message = `The option "folds" is ${folds}, but the table has only ${units} ${groups ? "queries" : "rows with a target"}.`;
    throw new CoppiceError("INVALID_OPTION", message, { option: "folds" });
  }
  // Rows go to the folds in turn. Each class starts at the turn after the last one of the class before it.
  const turns = new Uint32Array((classes?.length ?? 0) + 1);
  if (classes) for (const place of values) turns[place + 1]++;
  for (let place = 1; place < turns.length; place++) turns[place] += turns[place - 1];
  const foldOf = new Uint32Array(units);
  for (const unit of shuffled(units, seed)) foldOf[unit] = turns[classes ? values[unit] : 0]++ % folds;
  return groups ? groups.map((query) => foldOf[query]) : foldOf;
}
