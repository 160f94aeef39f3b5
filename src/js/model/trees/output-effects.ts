// Restates SHAP values, which sum to a margin, so that they sum to the prediction. Each list of effects ends with
// its baseline.

import { Curve, type TreeSection } from "./section/layout.js";

/** A slope is measured over at least this distance, since rounding would swamp a shorter one. */
const LEAST_STEP = 1e-6;

/** The least gap between two of XGBoost's expectiles. */
const LEAST_GAP = 1e-6;

/** The curves that bend one margin by itself. */
const CURVES: Record<number, (margin: number) => number> = {
  [Curve.logistic]: (margin) => 1 / (1 + Math.exp(-margin)),
  [Curve.exp]: Math.exp,
  [Curve.signedSquare]: (margin) => margin * Math.abs(margin),
  [Curve.softplus]: (margin) => Math.log1p(Math.exp(margin)),
  [Curve.step]: (margin) => +(margin > 0),
};

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

function slope(curve: (value: number) => number, from: number, to: number): number {
  const end = Math.abs(to - from) < LEAST_STEP ? from + LEAST_STEP : to;
  return (curve(end) - curve(from)) / (end - from);
}

function bent(curve: (margin: number) => number, effects: Float64Array): Float64Array {
  const baseline = effects[effects.length - 1];
  const rate = slope(curve, baseline, sum(effects));
  return effects.map((effect, at, { length }) => (at < length - 1 ? rate * effect : curve(baseline)));
}

function logSoftmax(margins: number[]): number[] {
  const largest = Math.max(...margins);
  const total = Math.log(sum(margins.map((margin) => Math.exp(margin - largest))));
  return margins.map((margin) => margin - largest - total);
}

/**
 * A class's probability depends on every margin. Weighing each by the logarithmic mean of its class's two
 * probabilities leaves no remainder, as in the log-mean Divisia index.
 */
function softmaxEffects(byClass: Float64Array[], index: number): Float64Array {
  const from = logSoftmax(byClass.map((effects) => effects[effects.length - 1]));
  const weights = logSoftmax(byClass.map(sum)).map((to, at) => slope(Math.exp, from[at], to));
  const total = sum(weights);
  const mean = (at: number): number =>
    sum(byClass.map((effects, other) => weights[other] * effects[at])) / total;
  return byClass[index].map((effect, at, { length }) =>
    at < length - 1 ? weights[index] * (effect - mean(at)) : Math.exp(from[index]),
  );
}

/** `effectsOf` gives the SHAP values of a class or output, of which there are `count`. */
export function outputEffects(
  { curve, factor }: Pick<TreeSection, "curve" | "factor">,
  effectsOf: (index: number) => Float64Array,
  index: number,
  count: number,
): Float64Array {
  const scaled = (of: number) => effectsOf(of).map((effect) => effect * factor);
  const first = (length: number) => [...new Array(length).keys()].map(scaled);
  if (curve === Curve.softmax) return softmaxEffects(first(count), index);
  if (curve === Curve.sorted) return first(count).sort((a, b) => sum(a) - sum(b))[index];
  if (curve === Curve.softplusGaps) {
    return first(index + 1).reduce((total, effects) => {
      const gap = bent((margin) => LEAST_GAP + CURVES[Curve.softplus](margin), effects);
      return total.map((effect, at) => effect + gap[at]);
    });
  }
  return curve === Curve.identity ? scaled(index) : bent(CURVES[curve], scaled(index));
}
