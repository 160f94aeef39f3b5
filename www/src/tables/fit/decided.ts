import type { Scores, TreeModel } from "coppice";
import { decimalsFor } from "../../format.js";
import { type Assessment, chanceOf } from "../assess.js";

/**
 * The held-out scores under another threshold. They are counted here, since a slider cannot wait for the
 * model to predict every row again.
 */
export function scoresAt(
  { classes = [], positive }: TreeModel,
  assessment: Assessment,
  threshold?: number,
): Scores {
  const { scores, actual, labels = [] } = assessment;
  if (threshold === undefined || positive === undefined) return scores;
  const wanted = classes.indexOf(positive);
  const confusion = labels.map(() => labels.map(() => 0));
  actual.forEach((index, row) => {
    confusion[index][chanceOf(assessment, row, wanted) >= threshold ? wanted : 1 - wanted]++;
  });
  const caught = confusion[wanted][wanted];
  const flagged = confusion.reduce((sum, row) => sum + row[wanted], 0);
  const real = caught + confusion[wanted][1 - wanted];
  const metrics = {
    ...scores.metrics,
    accuracy: (confusion[0][0] + confusion[1][1]) / actual.length,
    precision: caught / flagged || 0,
    recall: caught / real || 0,
    f1: (2 * caught) / (flagged + real) || 0,
  };
  return { ...scores, metrics, confusion };
}

/** The threshold with the best F1 on the curve, rounded down so that it still catches the same rows. */
export function balancedThreshold({ curve = [] }: Scores): number | undefined {
  const f1 = ({ precision, recall }: (typeof curve)[number]): number =>
    (precision * recall) / (precision + recall) || 0;
  const best = curve.toSorted((a, b) => f1(b) - f1(a))[0];
  if (!best || f1(best) === 0) return undefined;
  const scale = 10 ** decimalsFor(best.threshold);
  return Math.floor(best.threshold * scale) / scale;
}
