import { areaY, line, ruleY, tickX } from "@observablehq/plot";
import type { ColumnType, Shape } from "coppice";
import type { Frame } from "coppice/files";
import { clockText, isMissing, tickText } from "../../format.js";
import { scattered } from "../../largest.js";
import { Chart, INK, numberAxis } from "../../ui/chart.js";
import { isWhole } from "../rows.js";
import { CALENDAR } from "./calendar.js";

const RUG_ROWS = 150;
const HEIGHT = 180;
/** If half of the steps lie in this share of the axis, it becomes logarithmic. */
const CROWDED = 0.05;

interface Props {
  shape: Shape;
  type: ColumnType;
  frame?: Frame;
  /** The range of the effects. */
  domain: number[];
}

function horizontalAxis({ shape: { feature, part, edges = [] }, type, frame }: Props, ticks: number) {
  if (part && part !== "time") {
    const { first, last, name, ticks } = CALENDAR[part];
    return { domain: [first - 0.5, last + 0.5], ticks, tickFormat: name };
  }
  if (type === "time")
    return { domain: [0, 86_400], ticks: [0, 21_600, 43_200, 64_800], tickFormat: clockText };
  const [first, middle, last] = [0, edges.length >> 1, edges.length - 1].map((at) => edges[at]);
  const pad = (last - first) / 20 || Math.abs(first) / 10 || 1;
  const domain = [first - pad, last + pad];
  if (type === "date") return { domain, type: "utc" as const, ticks };
  if (first <= 0 || last < 100 * first || middle - first > CROWDED * (last - first))
    return { domain, ...numberAxis(domain, ticks, isWhole(frame, feature)) };
  const [least, most] = [Math.ceil(Math.log10(first)), Math.floor(Math.log10(last))];
  const step = Math.ceil((most - least + 1) / (ticks + 1));
  return {
    domain: [first / 1.2, last * 1.2],
    type: "log" as const,
    ticks: Array.from({ length: (most - least) / step + 1 }, (_, at) => 10 ** (least + at * step)),
    tickFormat: (value: number) => tickText(value, last),
  };
}

export function ShapeCurve(props: Props) {
  const { shape, type, frame, domain } = props;
  const { feature, part, edges = [], effects } = shape;
  const calendar = part && part !== "time" ? CALENDAR[part] : undefined;
  const draw = (width: number) => {
    const x = horizontalAxis(props, width / 80);
    const [start, end] = x.domain;
    const steps = [start, ...edges, end].map((x, at) => ({ x, y: effects[Math.min(at, edges.length)] }));
    const cells = (!calendar && type !== "time" && frame?.column(feature)) || [];
    const rug = scattered(cells.length, RUG_ROWS)
      .flatMap((row) => (isMissing(cells[row]) ? [] : Number(cells[row])))
      .filter((value) => value >= start && value <= end);
    const stepped = { x: "x", y: "y", curve: "step-after" as const };
    return {
      marginTop: 8,
      marginBottom: 32,
      x: { label: null, ...x },
      y: { label: null, domain, insetBottom: 12, grid: true, ...numberAxis(domain, 4) },
      marks: [
        areaY(steps, { ...stepped, fill: INK.main, fillOpacity: 0.12 }),
        ruleY([0], { stroke: INK.line }),
        line(steps, { ...stepped, stroke: INK.main, strokeWidth: 2 }),
        tickX(rug, { stroke: INK.quiet, strokeOpacity: 0.4, insetTop: HEIGHT - 46 }),
      ],
    };
  };
  const label = `The effect of ${feature}${calendar ? `, by ${calendar.title}` : ""}`;
  return <Chart label={label} height={HEIGHT} of={[shape]} draw={draw} />;
}
