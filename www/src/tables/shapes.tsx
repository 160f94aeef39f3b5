import { areaY, line, ruleY, tickX } from "@observablehq/plot";
import type { GamModel } from "coppice";
import type { ColumnType, Frame } from "coppice/csv";
import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { clockText, isMissing, signed } from "../format.js";
import { largest } from "../largest.js";
import { Chart, INK } from "../ui/chart.js";
import { Bars, Card } from "../ui/parts.js";
import { useClass } from "./class-picker.js";
import { effectUnit } from "./units.js";

type Shape = ReturnType<GamModel["shapes"]>[number];

const SHAPES_A_PAGE = 9;
const SHOWN_LEVELS = 8;
const RUG_ROWS = 150;
const PARTS = {
  time: "date",
  month: "month",
  weekday: "weekday (0 is Sunday)",
  hour: "hour",
  day: "day of the month",
  yearday: "day of the year",
};

function Curve({
  shape,
  type,
  frame,
  domain,
}: {
  shape: Shape;
  type?: ColumnType;
  frame?: Frame;
  domain: number[];
}) {
  const { feature, part, edges = [], effects } = shape;
  const isCalendar = part !== undefined && part !== "time";
  if (edges.length === 0) return <p class="note">Its value makes no difference.</p>;
  const draw = (width: number) => {
    const [first, last] = [edges[0], edges[edges.length - 1]];
    const pad = (last - first) / 20 || Math.abs(first) / 10 || 1;
    const steps = [first - pad, ...edges, last + pad].map((x, at) => ({
      x,
      y: effects[Math.min(at, edges.length)],
    }));
    const cells = (!isCalendar && frame?.column(feature)) || [];
    const rug = Array.from({ length: Math.min(RUG_ROWS, cells.length) }, (_, row) => cells[row])
      .filter((cell) => !isMissing(cell))
      .map(Number)
      .filter((x) => x >= first - pad && x <= last + pad);
    const stepped = { x: "x", y: "y", curve: "step-after" as const };
    return {
      marginLeft: 36,
      marginTop: 8,
      marginBottom: 32,
      x: {
        label: null,
        type: part === "time" ? ("utc" as const) : ("linear" as const),
        ticks: width / 70,
        ...(type === "time" && { tickFormat: clockText }),
      },
      y: { label: null, domain, insetBottom: 12, ticks: 4, grid: true },
      marks: [
        areaY(steps, { ...stepped, fill: INK.main, fillOpacity: 0.12 }),
        ruleY([0], { stroke: INK.line }),
        line(steps, { ...stepped, stroke: INK.main, strokeWidth: 2 }),
        tickX(rug, { stroke: INK.quiet, strokeOpacity: 0.4, insetTop: 134 }),
      ],
    };
  };
  return (
    <Chart
      label={`The effect of ${feature}${isCalendar ? `, by ${part}` : ""}`}
      height={180}
      of={[shape]}
      draw={draw}
    />
  );
}

function Levels({ labels, effects, domain }: { labels: unknown[]; effects: number[]; domain?: number[] }) {
  const shown = largest(effects.length, SHOWN_LEVELS, (at) => Math.abs(effects[at])).sort(
    (a, b) => effects[b] - effects[a],
  );
  return (
    <Bars
      min={domain?.[0]}
      max={domain?.[1]}
      bars={shown.map((at) => ({ label: String(labels[at]), value: effects[at], text: signed(effects[at]) }))}
    />
  );
}

export function Shapes({ model, order, frame }: { model: GamModel; order: string[]; frame?: Frame }) {
  const [index, picker] = useClass("Class of the shapes", model.classes, model.positive);
  const [shown, setShown] = useState(SHAPES_A_PAGE);
  const label = model.classes?.[index];
  const shapes = useMemo(() => model.shapes({ label }), [label]);
  // All the columns share one scale, so that the heights of their shapes can be compared.
  const domain = [0, 0];
  for (const { word, effects } of shapes) {
    if (word !== undefined) continue;
    domain[0] = Math.min(domain[0], ...effects);
    domain[1] = Math.max(domain[1], ...effects);
  }
  const view = (name: string) => {
    const own = shapes.filter(({ feature }) => feature === name);
    const type = model.features.find((feature) => feature.name === name)?.type;
    if (own.length === 0) return <p class="note">Not used.</p>;
    if (type === "text") {
      return (
        <Levels
          labels={own.map(({ word }) => word)}
          effects={own.map(({ effects }) => effects[effects.length - 1] - effects[0])}
        />
      );
    }
    const [shape] = own;
    return shape.categories ? (
      <Levels labels={shape.categories} effects={shape.effects} domain={domain} />
    ) : (
      own.map((one) => (
        <Fragment key={one.part}>
          {one !== shape && <p class="note">By {PARTS[one.part ?? "time"]}</p>}
          <Curve shape={one} {...{ type, frame, domain }} />
        </Fragment>
      ))
    );
  };
  return (
    <Card
      title="The whole model, column by column"
      note={`Add each column's effect to a constant, and you have ${effectUnit(model, label)}.`}
      tools={picker}
    >
      <div class="shapes">
        {order.slice(0, shown).map((name) => (
          <div key={name}>
            <h3>{name}</h3>
            {view(name)}
          </div>
        ))}
      </div>
      {shown < order.length && (
        <button type="button" class="link" onClick={() => setShown(shown + SHAPES_A_PAGE)}>
          Show more columns
        </button>
      )}
    </Card>
  );
}
