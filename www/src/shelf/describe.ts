// What the shelf says of a model.

import { number, percent, plural } from "../format.js";
import type { Result } from "../store.js";
import { LEARNERS } from "../tables/train.js";
import type { Score } from "./storage.js";

const decimals = (value: number): string => value.toFixed(3).replace("-", "−");

/** None of these depends on a threshold, which the user may move later. */
const METRICS = {
  twoClasses: [
    ["auc", "AUC", decimals, false],
    ["logloss", "Log loss", number, true],
  ],
  classes: [
    ["accuracy", "Accuracy", percent, false],
    ["logloss", "Log loss", number, true],
  ],
  amounts: [
    ["mae", "Average miss", number, true],
    ["r2", "R²", decimals, false],
  ],
} as const;

export function titleOf(result: Result): string {
  if (result.kind === "topics")
    return plural(result.model.topics, "topic") + (result.column ? ` in ${result.column}` : "");
  const { kind, target } = result.model;
  return LEARNERS[kind].name + (target === undefined ? "" : ` for ${target}`);
}

export function describe(result: Result): string {
  if (result.kind === "topics")
    return `${plural(result.model.topics, "topic")} over ${plural(result.model.vocabulary.length, "word")}`;
  const { treeCount, features } = result.model;
  return `${titleOf(result)}: ${plural(treeCount, "tree")} on ${plural(features.length, "column")}`;
}

export function scoresOf(result: Result): Score[] {
  if (result.kind === "topics") {
    if (!result.coherence) return [];
    const value = result.coherence.reduce((sum, one) => sum + one, 0) / result.coherence.length;
    return [{ label: "Coherence", value, text: decimals(value) }];
  }
  const { model, origin } = result;
  const metrics = METRICS[!model.classes ? "amounts" : model.classes.length === 2 ? "twoClasses" : "classes"];
  return metrics.flatMap(([key, label, show, lowerIsBetter]) => {
    const value = origin?.scores.metrics[key] ?? Number.NaN;
    return Number.isFinite(value) ? [{ label, value, text: show(value), lowerIsBetter }] : [];
  });
}
