import { generate, normal } from "./tables.js";

/** Two classes that `a` predicts with a log loss of about 0.6, and `b` not at all. */
export const noisyClasses = (count, seed) =>
  generate(
    count,
    (random) => {
      const a = normal(random);
      return { a, b: normal(random), y: a + 1.5 * normal(random) > 0 };
    },
    seed,
  );
