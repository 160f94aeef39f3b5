import type { Explanation, TreeModel } from "coppice";
import type { Column, Frame } from "coppice/files";
import { cellText, clip, isMissing } from "../../format.js";
import { extent, goldenFraction, largest, scattered } from "../../largest.js";
import { INK, Legend } from "../../ui/chart.js";
import { Card } from "../../ui/parts.js";
import { Pending, useAsync } from "../../ui/use-async.js";
import { useMore } from "../../ui/use-more.js";
import { useClass } from "../class-picker.js";
import { predictionDigits, predictionName } from "../units.js";
import { explainRows } from "./explain-rows.js";

const ROWS = 150;
const SHOWN_FEATURES = 10;

/** Colours each number or date by its rank. */
function colours(cells: Column): string[] {
  const values = Array.from(cells, (cell) =>
    isMissing(cell) || typeof cell === "string" ? Number.NaN : Number(cell),
  );
  const sorted = values.filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  return values.map((value) => {
    const rank = (sorted.indexOf(value) + sorted.lastIndexOf(value) + 1) / 2 / sorted.length;
    return Number.isNaN(value)
      ? INK.line
      : `color-mix(in oklch decreasing hue, var(--rust) ${Math.round(100 * rank)}%, var(--sky))`;
  });
}

/** The names are HTML and not a chart's labels, so that long ones wrap. */
function Swarms({
  model,
  rows,
  explanations,
}: {
  model: TreeModel;
  rows: Frame;
  explanations: Explanation[];
}) {
  const { features, classes } = model;
  const [shown, more] = useMore(features.length, SHOWN_FEATURES, "columns");
  const effects = features.map((_, column) =>
    explanations.map(({ contributions }) => contributions[column].effect),
  );
  const sizes = effects.map((column) => column.reduce((sum, effect) => sum + Math.abs(effect), 0));
  const [low, high] = extent([0], ...effects);
  const place = (effect: number): string => `${high > low ? (100 * (effect - low)) / (high - low) : 50}%`;
  const { signed } = predictionDigits(model, Math.max(-low, high));
  const swarm = (column: number) => {
    const { name } = features[column];
    const cells = rows.column(name);
    const [least, most] = extent(effects[column]);
    return (
      <li key={name}>
        <span class="label">{name}</span>
        <svg role="img" aria-label={`From ${signed(least)} to ${signed(most)}`}>
          <line x1={place(0)} x2={place(0)} y2="100%" stroke={INK.line} />
          {colours(cells).map((fill, row) => (
            <circle
              key={row}
              cx={place(effects[column][row])}
              cy={`${25 + 50 * goldenFraction(row)}%`}
              r={3}
              style={{ fill }}
            >
              <title>{`${name}: ${clip(cellText(cells[row]), 40) || "missing"} (${signed(effects[column][row])})`}</title>
            </circle>
          ))}
        </svg>
      </li>
    );
  };
  return (
    <>
      <ul class="swarms">
        {largest(features.length, shown, (column) => sizes[column]).map(swarm)}
        <li>
          <span class="note ends">
            <span>{signed(low)}</span>
            {classes && <span>percentage points</span>}
            <span>{signed(high)}</span>
          </span>
        </li>
      </ul>
      {more}
    </>
  );
}

export function ShapSummary({ model, heldOut }: { model: TreeModel; heldOut: Frame }) {
  const [index, picker] = useClass("Class of the SHAP summary", model);
  const label = model.classes?.[index];
  const { value, error } = useAsync(
    async (signal) => {
      const sample = scattered(heldOut.length, ROWS);
      const explanations = await explainRows(model, heldOut, sample, { label, scale: "output" }, signal);
      return { label, explanations, rows: heldOut.take(sample.slice(0, explanations.length)) };
    },
    [label],
  );
  return (
    <Card
      title="Which way each column pushes"
      note={`SHAP values. Each dot is a held-out row: right of the line, that column raised ${predictionName(model, label)}.`}
      tools={picker}
    >
      {value && value.label === label ? <Swarms model={model} {...value} /> : <Pending error={error} />}
      <Legend
        items={[
          ["Low value", "var(--sky)"],
          ["High value", INK.second],
          ["Category, text or missing", INK.line],
        ]}
      />
    </Card>
  );
}
