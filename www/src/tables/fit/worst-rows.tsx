import type { TreeModel } from "coppice";
import { count, decimalsFor, percent } from "../../format.js";
import { largest } from "../../largest.js";
import { Card, CellTable } from "../../ui/parts.js";
import { type Assessment, chanceOf } from "../assess.js";

const SHOWN_FEATURES = 12;

export function WorstRows({ model: { features }, assessment }: { model: TreeModel; assessment: Assessment }) {
  const { heldOut, worst, labels, actual, predicted, scores } = assessment;
  const shown = heldOut.take(worst);
  const names = features.slice(0, SHOWN_FEATURES).map(({ name }) => name);
  const outcome = (row: number) => {
    if (!labels) return [actual[row], Number(predicted[row].toFixed(decimalsFor(scores.metrics.mae)))];
    const [best] = largest(labels.length, 1, (index) => chanceOf(assessment, row, index));
    return [actual[row], best].map(
      (index) => `${labels[index]} (${percent(chanceOf(assessment, row, index))})`,
    );
  };
  const rows = worst.map((row, at) => [
    shown.line(at),
    ...outcome(row),
    ...names.map((name) => shown.column(name)[at]),
  ]);
  const some =
    names.length < features.length
      ? ` These are the first ${names.length} of ${count(features.length)} columns.`
      : "";
  return (
    <Card
      title="The worst predictions"
      note={`Mislabelled rows and missing columns tend to show up here.${some}`}
    >
      <CellTable
        label="The worst-predicted rows"
        head={["Line", "Actual", labels ? "Likeliest" : "Predicted", ...names]}
        rows={rows}
      />
    </Card>
  );
}
