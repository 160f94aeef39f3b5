// What goes beyond a bare prediction: a threshold for two classes, and an interval for an amount.

import { CoppiceError, type TreeModel } from "coppice";

export const INTERVAL_LEVEL = 0.9;

/** Where it is undefined, the likelier class is predicted. */
export const thresholdOf = ({
  model,
  threshold,
}: {
  model: TreeModel;
  threshold?: number;
}): number | undefined => threshold ?? model.threshold;

export function hasIntervals(model: TreeModel): boolean {
  try {
    model.interval(model.features.map(() => null));
    return true;
  } catch (error) {
    if (error instanceof CoppiceError) return false;
    throw error;
  }
}
