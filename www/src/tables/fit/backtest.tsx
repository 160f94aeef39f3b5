import { areaY, dot, line, ruleX } from "@observablehq/plot";
import type { TreeModel } from "coppice";
import type { Frame } from "coppice/files";
import { useMemo, useState } from "preact/hooks";
import { cellText, shortPercent } from "../../format.js";
import { extent } from "../../largest.js";
import { Chart, DASHED, INK, Legend, numberAxis } from "../../ui/chart.js";
import { Select } from "../../ui/fields.js";
import { Card } from "../../ui/parts.js";
import { type Assessment, chanceOf, outcomesOf } from "../assess.js";
import { useClass } from "../class-picker.js";
import { INTERVAL_LEVEL } from "../decision.js";
import { outcomeName } from "../units.js";
import { periodsOf, seriesColumn, timesOf } from "./over-time.js";

/** Up to so many times, each gets a dot. */
const FEW_TIMES = 40;

type Value = (row: number) => number;
const meanOf = (value: Value) => (rows: number[]) =>
  rows.reduce((sum, row) => sum + value(row), 0) / rows.length;

interface Props {
  model: TreeModel;
  assessment: Assessment;
  target: string;
  time: string;
}

/** The periods of the held-out rows, and of as long a stretch of training before them. `level` picks one series. */
function stretches({ training, heldOut }: Assessment, time: string, series?: string, level?: string) {
  const stretch = (frame: Frame, from: number) => {
    const times = timesOf(frame, time);
    const cells = series !== undefined && level !== undefined && frame.column(series);
    const rows = [...times.keys()].filter(
      (row) => times[row] >= from && (!cells || cellText(cells[row]) === level),
    );
    return { periods: periodsOf(times, rows), x: meanOf((row) => times[row]) };
  };
  const [start, end] = extent(timesOf(heldOut, time));
  return { start, end, before: stretch(training, 2 * start - end), after: stretch(heldOut, start) };
}

export function Backtest({ model, assessment, target, time }: Props) {
  const { training, heldOut, labels, actual, predicted, bounds } = assessment;
  const [index, classPicker] = useClass("Class of the backtest", model);
  const { series, levels } = useMemo(() => {
    const candidates = model.features.filter(({ type }) => type === "category").map(({ name }) => name);
    const series = seriesColumn(heldOut, timesOf(heldOut, time), candidates);
    const cells = series === undefined ? [] : heldOut.column(series);
    return { series, levels: [...new Set(Array.from(cells, cellText))].filter(Boolean).sort() };
  }, []);
  const [level, setLevel] = useState(levels.at(0));
  const { start, end, before, after } = useMemo(() => stretches(assessment, time, series, level), [level]);
  const isSingle = after.periods.every(({ length }) => length === 1);
  // The mean of several rows' bounds is no interval for their mean.
  const band = isSingle ? bounds : undefined;
  const subject = labels
    ? `The share of ${outcomeName(model, labels[index])}`
    : `${isSingle ? "" : "The average of "}“${target}”`;

  const draw = (width: number) => {
    const outcome = (values: Float64Array) =>
      meanOf((row) => (labels ? Number(values[row] === index) : values[row]));
    const [past, real] = [outcome(outcomesOf(training, target, labels)), outcome(actual)];
    const forecast = meanOf((row) => (labels ? chanceOf(assessment, row, index) : predicted[row]));
    const { periods, x } = after;
    const isDate = heldOut.types.some(({ name, type }) => name === time && type === "date");
    const isWhole = Number.isInteger(start) && Number.isInteger(end);
    const values = extent(before.periods.map(past), periods.map(real));
    const dots = periods.length <= FEW_TIMES ? periods : [];
    return {
      x: isDate
        ? { label: null, type: "utc" as const, ticks: width / 110 }
        : {
            label: time,
            ...numberAxis(extent(before.periods.map(before.x), [start, end]), width / 110, isWhole),
          },
      y: {
        label: null,
        grid: true,
        nice: true,
        ...(labels ? { ticks: 5, tickFormat: "~%" } : numberAxis(values, 5)),
      },
      marginTop: 12,
      marks: [
        band &&
          areaY(periods, {
            x,
            y1: ([row]) => band[2 * row],
            y2: ([row]) => band[2 * row + 1],
            fill: INK.band,
          }),
        ruleX([start], DASHED),
        line(before.periods, { x: before.x, y: past, stroke: INK.line, strokeWidth: 1.2 }),
        line(periods, { x, y: real, stroke: INK.second, strokeWidth: 1.2 }),
        line(periods, { x, y: forecast, stroke: INK.main, strokeWidth: 1.6 }),
        dot(dots, { x, y: real, fill: INK.second, r: 2.5 }),
        dot(dots, { x, y: forecast, fill: INK.main, r: 2.5 }),
      ],
    };
  };
  const seriesPicker = series !== undefined && (
    <Select
      bare
      label={`Series: ${series}`}
      options={[...levels, ["", "Average of all"]]}
      value={level ?? ""}
      onChange={(chosen) => setLevel(chosen || undefined)}
    />
  );
  const legend: [string, string][] = [
    ["Trained on", INK.line],
    ["What happened", INK.second],
    ["Forecast", INK.main],
  ];
  if (band) legend.push([`${shortPercent(INTERVAL_LEVEL)} interval`, INK.band]);
  return (
    <Card
      title="The backtest"
      note={`${subject} by ${time}. The model learned only from the rows before the dashed line.`}
      tools={(seriesPicker || classPicker) && [seriesPicker, classPicker]}
    >
      <Chart
        label={`${subject} by ${time}, forecast and actual`}
        height={300}
        of={[level, index]}
        draw={draw}
      />
      <Legend items={legend} />
    </Card>
  );
}
