import { areaY, dot, line } from "@observablehq/plot";
import type { TreeModel } from "coppice";
import { useMemo } from "preact/hooks";
import { Chart, DASHED, INK } from "../../ui/chart.js";
import { Card } from "../../ui/parts.js";
import { type Assessment, chanceOf } from "../assess.js";
import { useClass } from "../class-picker.js";
import { outcomeName } from "../units.js";

const POINTS = 300;

/** The ROC curve of one class against the rest, as pairs of false and true positive rates. */
function rocPoints(assessment: Assessment, index: number): [number, number][] {
  const { actual } = assessment;
  const scores = actual.map((_, row) => chanceOf(assessment, row, index));
  const sorted = (wanted: boolean) => scores.filter((_, row) => (actual[row] === index) === wanted).sort();
  const [hits, others] = [sorted(true), sorted(false)];
  if (hits.length === 0 || others.length === 0) return [];
  const points: [number, number][] = [[1, 1]];
  let [hit, other] = [0, 0];
  while (hit < hits.length || other < others.length) {
    const threshold = Math.min(hits[hit] ?? Infinity, others[other] ?? Infinity);
    while (hits[hit] <= threshold) hit++;
    while (others[other] <= threshold) other++;
    const [x, y] = [1 - other / others.length, 1 - hit / hits.length];
    const [lastX, lastY] = points[points.length - 1];
    if (lastX - x + lastY - y >= 2 / POINTS) points.push([x, y]);
  }
  return [...points, [0, 0]];
}

export function Roc({
  model,
  assessment,
  confusion,
}: {
  model: TreeModel;
  assessment: Assessment;
  confusion: number[][];
}) {
  const [index, picker] = useClass("Class of the ROC curve", model);
  const name = outcomeName(model, model.classes?.[index] ?? "");
  const points = useMemo(() => rocPoints(assessment, index), [index]);
  const flaggedShare = (at: number): number => confusion[at][index] / (confusion[at][0] + confusion[at][1]);
  const chosen = model.positive === undefined ? [] : [[flaggedShare(1 - index), flaggedShare(index)]];
  const axis = { domain: [0, 1], ticks: 5, tickFormat: ".0%" };
  const draw = () => ({
    x: { ...axis, label: "false alarms" },
    y: { ...axis, label: "caught", grid: true },
    marks: [
      areaY(points, { x: "0", y1: 0, y2: "1", fill: INK.main, fillOpacity: 0.1 }),
      line([0, 1], { x: Number, y: Number, ...DASHED }),
      line(points, { stroke: INK.main, strokeWidth: 2 }),
      dot(chosen, { fill: INK.second, stroke: "var(--card)", r: 6 }),
    ],
  });
  return (
    <Card
      half
      title="ROC curve"
      note={`For ${name}. The dashed line is guessing${chosen.length > 0 ? ", and the dot is the threshold" : ""}.`}
      tools={picker}
    >
      {points.length > 0 ? (
        <Chart label={`ROC curve of ${name}`} height={280} of={[index, String(chosen)]} draw={draw} />
      ) : (
        <p class="placeholder">The curve needs held-out rows both of this class and of others.</p>
      )}
    </Card>
  );
}
