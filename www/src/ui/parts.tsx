import type { Cell, Frame, Warning } from "coppice/files";
import type { ComponentChildren } from "preact";
import { cellText, clip } from "../format.js";
import { inPageWords } from "../page-words.js";
import { useMore } from "./use-more.js";

interface CardProps {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  /** Shares its row with another card, where there is room. */
  half?: boolean;
  children?: ComponentChildren;
}

export function Card({ title, note, tools, half, children }: CardProps) {
  return (
    <section class={half ? "card half" : "card"} aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {tools && <div class="row tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Figures({ items }: { items: { label: string; value: string; note?: string }[] }) {
  return (
    <dl class="figures">
      {items.map(({ label, value, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd class="value">{value}</dd>
          {note && <dd class="note">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

export interface Bar {
  label: ComponentChildren;
  value: number;
  text: string;
  /** The value of a paler bar that is drawn behind this one, on the same scale. */
  behind?: number;
  title?: string;
}

/** With negative values the bars grow both ways from zero. */
export function Bars({ bars, min = 0, max }: { bars: Bar[]; min?: number; max?: number }) {
  const low = Math.min(min, ...bars.map(({ value }) => value));
  const span =
    (max ?? Math.max(0, ...bars.map(({ value, behind = 0 }) => Math.max(value, behind)))) - low || 1;
  const place = (value: number) => ({
    left: `${(100 * (Math.min(0, value) - low)) / span}%`,
    width: `${(100 * Math.abs(value)) / span}%`,
  });
  return (
    <ul class="bars">
      {bars.map(({ label, value, text, behind, title }, index) => (
        <li key={index} title={title}>
          <span class="label">{label}</span>
          <span class="track">
            {behind !== undefined && <span class="bar behind" style={place(behind)} />}
            <span class={value < 0 ? "bar down" : "bar"} style={place(value)} />
          </span>
          <span class="amount">{text}</span>
        </li>
      ))}
    </ul>
  );
}

/** Lets wide content scroll sideways, also by keyboard. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must take focus to be scrolled by keyboard.
    <section class="scroller" tabIndex={0} aria-label={label}>
      {children}
    </section>
  );
}

/** A longer heading wraps. */
const LONG_NAME = 24;

export function CellTable({ label, head, rows }: { label: string; head: string[]; rows: Cell[][] }) {
  const align = head.map((_, c) => (rows.some((row) => typeof row[c] === "number") ? "numeric" : undefined));
  return (
    <Scroller label={label}>
      <table class="cells">
        <thead>
          <tr>
            {head.map((name, c) => (
              <th key={c} scope="col" class={`${align[c] ?? ""} ${name.length > LONG_NAME ? "long" : ""}`}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, r) => (
            <tr key={r}>
              {row.map((cell, c) => (
                <td key={c} class={align[c]}>
                  {clip(cellText(cell), 70) || <span class="note">–</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

const SHOWN_WARNINGS = 6;

/** `frame` is the table whose rows the warnings count. */
export function Warnings({ warnings = [], frame }: { warnings?: Warning[]; frame?: Frame }) {
  const [shown, more] = useMore(warnings.length, SHOWN_WARNINGS, "notes");
  if (warnings.length === 0) return null;
  return (
    <section class="warnings" aria-label="Worth knowing">
      <h2>Worth knowing</h2>
      <ul>
        {warnings.slice(0, shown).map((warning) => (
          <li key={warning.message}>{inPageWords(warning, frame)}</li>
        ))}
      </ul>
      {more}
    </section>
  );
}
