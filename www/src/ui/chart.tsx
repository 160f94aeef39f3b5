import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { tickText } from "../format.js";

export const INK = {
  main: "var(--moss)",
  second: "var(--rust)",
  quiet: "var(--muted)",
  line: "var(--line-strong)",
  band: "color-mix(in srgb, var(--moss) 20%, var(--card))",
};

export const DASHED = { stroke: INK.quiet, strokeDasharray: "3 4", strokeWidth: 1 };

/** About `ticks` ticks for numbers from `low` to `high`. If they are `whole`, no tick falls between two. */
export function numberAxis([low, high]: number[], ticks: number, whole = false) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  return {
    ticks: whole ? Math.max(1, Math.min(ticks, high - low)) : ticks,
    tickFormat: (value: number) => tickText(value, size),
  };
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  height?: number;
  /** The chart is drawn again when one of these changes. */
  of: unknown[];
  draw(width: number): PlotOptions;
}

/** Plot does not measure its labels. So a chart whose labels stick out is drawn again, with wider margins. */
function drawInto(holder: HTMLElement, options: PlotOptions & { width: number }): void {
  const style = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };
  const { width, marginLeft = 40, marginRight = 12 } = options;
  const show = (left: number, right: number): SVGSVGElement => {
    const margins = { marginLeft: marginLeft + left, marginRight: marginRight + right };
    const chart = plot({ style, marginTop: 28, marginBottom: 40, ...options, ...margins });
    chart.setAttribute("aria-hidden", "true");
    holder.replaceChildren(chart);
    return chart as SVGSVGElement;
  };
  const ticks = show(0, 0).querySelectorAll<SVGGElement>('[aria-label$="tick label"]');
  const start = holder.getBoundingClientRect().left;
  const boxes = Array.from(ticks, (labels) => labels.getBoundingClientRect()).filter((box) => box.width > 0);
  const left = Math.max(0, ...boxes.map((box) => start - box.left));
  const right = Math.max(0, ...boxes.map((box) => box.right - start - width));
  if (left + right > 0) show(Math.ceil(left), Math.ceil(right));
}

export function Chart({ label, height = 280, of, draw }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry.contentRect.width)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width > 0 && holder.current) drawInto(holder.current, { width, height, ...draw(width) });
  }, [width, height, ...of]);
  return (
    <div class="chart" role="img" aria-label={label} style={{ minHeight: `${height}px` }} ref={holder} />
  );
}

export function Legend({ items }: { items: [label: string, colour: string][] }) {
  return (
    <ul class="legend">
      {items.map(([label, background]) => (
        <li key={label}>
          <span style={{ background }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
