import type { Scores, TreeModel } from "coppice";
import { useMemo } from "preact/hooks";
import { number, percent, plural, shortPercent } from "../format.js";
import type { TreeResult } from "../store.js";
import { Card, Figures, Warnings } from "../ui/parts.js";
import { Curves } from "../workspace/curves.js";
import type { Assessment } from "./assess.js";
import { INTERVAL_LEVEL } from "./decision.js";
import { Backtest } from "./fit/backtest.js";
import { ClassScores, Confusion, FEW_CLASSES } from "./fit/confusion.js";
import { ChoosePositive, Decide } from "./fit/decide.js";
import { scoresAt } from "./fit/decided.js";
import { Roc } from "./fit/roc.js";
import { Scatter } from "./fit/scatter.js";
import { WorstRows } from "./fit/worst-rows.js";
import { useThreshold } from "./threshold.js";
import { LEARNERS } from "./train.js";

const METRICS: [key: string, label: string, show: (value: number) => string][] = [
  ["accuracy", "Accuracy", percent],
  ["auc", "AUC", (value) => value.toFixed(3)],
  ["logloss", "Log loss", number],
  ["f1", "F1", (value) => value.toFixed(3)],
  ["mae", "Average miss (MAE)", number],
  ["rmse", "RMSE", number],
  ["r2", "R²", (value) => value.toFixed(3).replace("-", "−")],
  ["coverage", `Inside their ${shortPercent(INTERVAL_LEVEL)} interval`, percent],
];
/** A model counts as having learned something if its loss is below this share of the baseline's. */
const USEFUL = 0.98;

/** Only `accuracy` follows the threshold. A sentence that came and went would move the slider under the pointer. */
function Verdict({
  model,
  scores: { metrics, baseline },
  accuracy,
}: {
  model: TreeModel;
  scores: Scores;
  accuracy: number;
}) {
  const loss = model.classes ? "logloss" : "rmse";
  const learned = metrics[loss] < USEFUL * baseline[loss];
  const ranksOnly = learned && model.classes?.length === 2 && metrics.accuracy < baseline.accuracy + 0.05;
  return (
    <>
      {model.classes ? (
        <p class="verdict">
          It predicts “{model.target}” correctly <strong>{percent(accuracy)}</strong> of the time. Always
          guessing the commonest answer gets {percent(baseline.accuracy)}.
        </p>
      ) : (
        <p class="verdict">
          It misses “{model.target}” by <strong>{number(metrics.mae)}</strong> on average. Always guessing the
          average misses by {number(baseline.mae)}.
        </p>
      )}
      {!learned && (
        <p>
          That is hardly better than guessing. More rows, or columns that say more about {model.target}, would
          help.
        </p>
      )}
      {ranksOnly && (
        <p>
          Its probabilities say more than its answers: given one row of each class, it ranks them correctly{" "}
          {percent(metrics.auc)} of the time.
        </p>
      )}
    </>
  );
}

function testedOn({ origin, report }: TreeResult, rows: number): string {
  const { group, time } = origin?.settings ?? {};
  const stopped = report?.finishedEarly ? " Training was stopped early." : "";
  const which = time === undefined ? plural(rows, "row") : `the latest ${plural(rows, "row")}`;
  const whole = group !== undefined && time === undefined ? ` Their values of ${group} were new to it.` : "";
  return `tested on ${which} that had no part in training.${whole}${stopped}`;
}

export function Score({ result, assessment }: { result: TreeResult; assessment: Assessment }) {
  const { model, report, origin } = result;
  const { heldOut, labels } = assessment;
  const [threshold, slider] = useThreshold(result);
  const scores = useMemo(() => scoresAt(model, assessment, threshold), [threshold]);
  const { metrics, baseline, confusion = [] } = scores;
  const noteOf = (key: string, show: (value: number) => string): string | undefined => {
    if (key === "coverage") return `${number(metrics.width)} wide on average`;
    return Number.isFinite(baseline[key]) ? `guessing: ${show(baseline[key])}` : undefined;
  };
  const figures = METRICS.filter(([key]) => Number.isFinite(metrics[key])).map(([key, label, show]) => ({
    label,
    value: show(metrics[key]),
    note: noteOf(key, show),
  }));
  const best = report?.bestIteration;
  return (
    <>
      <Card
        title="How good is it?"
        note={`${LEARNERS[model.kind].name}, ${testedOn(result, heldOut.length)}`}
      >
        <Verdict model={model} scores={assessment.scores} accuracy={metrics.accuracy} />
        <Figures items={figures} />
      </Card>
      <Warnings warnings={report?.warnings} frame={assessment.training} />
      {origin?.settings.time !== undefined && (
        <Backtest {...{ model, assessment }} target={origin.settings.target} time={origin.settings.time} />
      )}
      {model.classes?.length === 2 && model.positive === undefined && <ChoosePositive model={model} />}
      {model.positive !== undefined && <Decide {...{ result, scores, slider }} positive={model.positive} />}
      {labels && model.positive === undefined && (
        <ClassScores scores={scores} half={labels.length <= FEW_CLASSES} />
      )}
      {labels && <Confusion {...{ labels, confusion }} />}
      {labels ? <Roc {...{ model, assessment, confusion }} /> : <Scatter assessment={assessment} />}
      {report && (
        <Card
          half
          title="How it learned"
          note={`Lower is better.${best === undefined ? "" : ` The dashed line marks the best round, ${best}.`}`}
        >
          <Curves history={report.history} best={best} />
        </Card>
      )}
      <WorstRows model={model} assessment={assessment} />
    </>
  );
}
