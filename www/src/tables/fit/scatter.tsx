import { dot, line, ruleX } from "@observablehq/plot";
import { count, shortPercent } from "../../format.js";
import { extent, scattered } from "../../largest.js";
import { Chart, DASHED, INK, Legend, numberAxis } from "../../ui/chart.js";
import { Card } from "../../ui/parts.js";
import type { Assessment } from "../assess.js";
import { INTERVAL_LEVEL } from "../decision.js";

const POINTS = 1000;

export function Scatter({ assessment: { actual, predicted, bounds } }: { assessment: Assessment }) {
  const draw = (width: number) => {
    const rows = scattered(actual.length, POINTS);
    const [x, y] = [predicted, actual].map((values) => (row: number) => values[row]);
    const [low, high] = [0, 1].map((end) => (row: number) => bounds?.[2 * row + end] ?? actual[row]);
    const isOutside = (row: number): boolean => actual[row] < low(row) || actual[row] > high(row);
    const domain = extent(...[x, y, low, high].map((value) => rows.map(value)));
    const axis = {
      domain,
      nice: true,
      grid: true,
      ...numberAxis(domain, Math.min(5, width / 80), actual.every(Number.isInteger)),
    };
    return {
      x: { ...axis, label: "predicted" },
      y: { ...axis, label: "actual" },
      marks: [
        bounds && ruleX(rows, { x, y1: low, y2: high, stroke: INK.band, strokeWidth: 3 }),
        dot(
          rows.filter((row) => !isOutside(row)),
          { x, y, fill: INK.main, fillOpacity: 0.45, r: 2.2 },
        ),
        dot(rows.filter(isOutside), { x, y, fill: INK.second, fillOpacity: 0.8, r: 2.2 }),
        line(domain, { x: Number, y: Number, ...DASHED }),
      ],
    };
  };
  const some = actual.length > POINTS ? ` A sample of ${count(POINTS)} rows.` : "";
  return (
    <Card half title="Predicted against actual" note={`On the dashed line it is exactly right.${some}`}>
      <Chart label="Predicted against actual values" height={310} of={[]} draw={draw} />
      {bounds && (
        <Legend
          items={[
            [`${shortPercent(INTERVAL_LEVEL)} interval`, INK.band],
            ["Inside it", INK.main],
            ["Outside", INK.second],
          ]}
        />
      )}
    </Card>
  );
}
