// The file holds the intercept as a prediction. XGBoost turns it into a margin in float32.

import { Curve } from "../../model/trees/section/layout.js";

const { expm1, fround, log, max, min } = Math;

/** XGBoost's `kRtEps`: how far it keeps a probability from 0 and 1, and one expectile from the next. */
const EPSILON = fround(1e-6);

/** Stands for the log of 0, which a model cannot hold. Its exponential is 0 too. */
export const LOG_OF_ZERO = -1000;

/** The margin for each score. With `clamps`, a probability is first kept from 0 and 1. */
export function interceptMargins(given: number[], curve: number, clamps: boolean): number[] {
  const scores = given.map(fround);
  return scores.map((score, output) => {
    if (curve === Curve.logistic) {
      const isClamped = clamps && score >= 0 && score <= 1;
      const share = isClamped ? min(max(score, EPSILON), fround(1 - EPSILON)) : score;
      return fround(-log(fround(fround(1 / share) - 1)));
    }
    if (curve === Curve.exp) return max(fround(log(score)), LOG_OF_ZERO);
    if (curve !== Curve.softplusGaps || output === 0) return score;
    // The inverse of softplus, in a form that does not overflow.
    const gap = max(fround(fround(score - scores[output - 1]) - EPSILON), EPSILON);
    return fround(gap + log(-expm1(-gap)));
  });
}
