import type { Scores } from "../../entries/index.js";
import { figure, table } from "./format.js";

const MEANINGS: Record<string, string | undefined> = {
  rmse: "typical error; large misses count more",
  mae: "mean error",
  r2: "share of the variation explained",
  quantile: "lower is better",
  coverage: "share of the rows inside their 90% interval",
  width: "mean width of that interval",
  logloss: "error of the probabilities; lower is better",
  accuracy: "share of the rows that are right",
  auc: "1 is a perfect order, and 0.5 is chance",
  averagePrecision: "precision over all thresholds",
  precision: "share of a class's predictions that are right",
  recall: "share of a class's rows that are found",
  f1: "balance of precision and recall",
};

export const metricLines = ({ metrics, baseline }: Pick<Scores, "metrics" | "baseline">): string[] => [
  ...table("lrrl", [
    ["", "model", "baseline", ""],
    ...Object.entries(metrics).map(([name, value]) => [
      name,
      figure(value),
      figure(baseline[name]),
      MEANINGS[name] ?? "",
    ]),
  ]),
  "  The baseline is a guess that ignores the columns.",
];

export const classLines = (classes: NonNullable<Scores["classes"]>): string[] =>
  table("lrrrr", [
    ["class", "rows", "precision", "recall", "f1"],
    ...classes.map(({ label, rows, precision, recall, f1 }) => [
      String(label),
      ...[rows, precision, recall, f1].map(figure),
    ]),
  ]);
