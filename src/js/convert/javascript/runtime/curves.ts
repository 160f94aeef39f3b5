// The curves of `src/model/trees/link.rs`, by their names in `Curve`.

import { LEAST_GAP } from "../../common/exported-trees.js";

export type CurveFunction = (margins: number[]) => number[];

const softplusOf = (margin: number): number => Math.max(margin, 0) + Math.log1p(Math.exp(-Math.abs(margin)));

export const identity: CurveFunction = (margins) => margins;
export const logistic: CurveFunction = (margins) => margins.map((margin) => 1 / (1 + Math.exp(-margin)));
export const exp: CurveFunction = (margins) => margins.map(Math.exp);
export const signedSquare: CurveFunction = (margins) => margins.map((margin) => margin * Math.abs(margin));
export const softplus: CurveFunction = (margins) => margins.map(softplusOf);
export const sorted: CurveFunction = (margins) => margins.sort((a, b) => a - b);
export const step: CurveFunction = (margins) => margins.map((margin) => Number(margin > 0));

export const softmax: CurveFunction = (margins) => {
  const largest = Math.max(...margins);
  const weights = margins.map((margin) => Math.exp(margin - largest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
};

export const softplusGaps: CurveFunction = ([first, ...margins]) => {
  const values = [first];
  for (const margin of margins) values.push(values[values.length - 1] + LEAST_GAP + softplusOf(margin));
  return values;
};
