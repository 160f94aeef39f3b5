import { type PlotOptions, plot } from "@observablehq/plot";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export const INK = {
  main: "var(--moss)",
  second: "var(--rust)",
  quiet: "var(--muted)",
  line: "var(--line-strong)",
};

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  height?: number;
  /** The chart is drawn again when one of these changes. */
  of: unknown[];
  draw(width: number): PlotOptions;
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
    if (width === 0) return;
    const style = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };
    const chart = plot({
      width,
      height,
      style,
      marginLeft: 48,
      marginTop: 28,
      marginBottom: 40,
      ...draw(width),
    });
    chart.setAttribute("aria-hidden", "true");
    holder.current?.replaceChildren(chart);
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
