import { randomStream } from "../support/random.js";

/** Seeded choices. */
export class Dice {
  constructor(seed) {
    this.seed = seed;
    this.fraction = randomStream(seed);
  }

  below(count) {
    return Math.floor(this.fraction() * count);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Applies `change` once more often than not, since one change gets further into a parser than several. */
  repeat(value, change) {
    let result = change(value);
    while (this.chance(0.35)) result = change(result);
    return result;
  }
}
