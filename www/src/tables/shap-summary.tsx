import { dot, ruleX } from "@observablehq/plot";
import type { Label, TreeModel } from "coppice";
import type { Column, Frame } from "coppice/csv";
import { cellText, clip, isMissing, signed } from "../format.js";
import { largest } from "../largest.js";
import { Chart, INK, Legend } from "../ui/chart.js";
import { Card } from "../ui/parts.js";
import { Pending, useAsync } from "../ui/use-async.js";
import { ask } from "./ask.js";
import { useClass } from "./class-picker.js";
import { effectUnit } from "./units.js";

const ROWS = 150;
const FEWEST_ROWS = 30;
const PATIENCE_MS = 4000;
const FEATURES = 10;
const GOLDEN_RATIO = 0.618034;

/** Each feature's SHAP values on the first held-out rows. A model that is slow to explain gets fewer rows. */
async function effectsOf(
  model: TreeModel,
  heldOut: Frame,
  label: Label | undefined,
  signal: AbortSignal,
): Promise<number[][]> {
  const effects = model.features.map((): number[] => []);
  const deadline = performance.now() + PATIENCE_MS;
  for (let row = 0; row < Math.min(ROWS, heldOut.length); row++) {
    if (row >= FEWEST_ROWS && performance.now() > deadline) break;
    const { contributions } = await ask(model, signal, "explain", heldOut.at(row), { label });
    for (const [column, { effect }] of contributions.entries()) effects[column].push(effect);
  }
  return effects;
}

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

export function ShapSummary({ model, heldOut }: { model: TreeModel; heldOut: Frame }) {
  const [index, picker] = useClass("Class of the SHAP summary", model.classes, model.positive);
  const label = model.classes?.[index];
  const { features } = model;
  const { value, error } = useAsync(
    async (signal) => {
      const effects = await effectsOf(model, heldOut, label, signal);
      const rows = heldOut.take(effects[0].map((_, row) => row));
      const sizes = effects.map((column) => column.reduce((sum, effect) => sum + Math.abs(effect), 0));
      const names = largest(features.length, FEATURES, (column) => sizes[column]).map(
        (column) => features[column].name,
      );
      const points = names.flatMap((name, place) => {
        const [cells, column] = [
          rows.column(name),
          effects[features.findIndex((feature) => feature.name === name)],
        ];
        return colours(cells).map((colour, row) => ({
          effect: column[row],
          y: place + 0.5 * (((row * GOLDEN_RATIO) % 1) - 0.5),
          colour,
          title: `${name}: ${clip(cellText(cells[row]), 40) || "missing"} (${signed(column[row])})`,
        }));
      });
      return { names, points, unit: effectUnit(model, label) };
    },
    [label],
  );
  const draw = (width: number) => {
    const { names = [], points = [], unit } = value ?? {};
    const letters = Math.min(width < 500 ? 14 : 26, Math.max(...names.map(({ length }) => length)));
    return {
      marginLeft: 16 + 6.6 * letters,
      marginTop: 4,
      x: { label: `effect on ${unit}`, nice: true, ticks: width / 110 },
      y: {
        label: null,
        domain: [names.length - 0.5, -0.5],
        ticks: names.map((_, place) => place),
        tickFormat: (place: number) => clip(names[place], letters),
        tickSize: 0,
        grid: true,
      },
      color: { type: "identity" as const },
      marks: [
        ruleX([0], { stroke: INK.line }),
        dot(points, { x: "effect", y: "y", fill: "colour", fillOpacity: 0.75, r: 3, title: "title" }),
      ],
    };
  };
  return (
    <Card
      title="Which way each column pushes"
      note="SHAP values. Each dot is a held-out row: to the right, that column raised its prediction."
      tools={picker}
    >
      {value ? (
        <Chart label="SHAP summary" height={50 + 38 * value.names.length} of={[value]} draw={draw} />
      ) : (
        <Pending error={error} />
      )}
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
