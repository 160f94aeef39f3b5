import type { Cell } from "coppice/csv";

const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en", options).format;
const minus = (text: string): string => text.replace("-", "−");
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const sixDigits = formatter({ maximumSignificantDigits: 6 });
const compact = formatter({ notation: "compact", maximumSignificantDigits: 10 });
const fullDigits = formatter({ maximumSignificantDigits: 10, useGrouping: false });

export const count = formatter({ maximumFractionDigits: 0 });
export const percent = formatter({ style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1 });

export function number(value: number): string {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "–";
  if (size > 0 && size < 1e-4) return minus(value.toExponential(1));
  return minus(size >= 1000 ? count(value) : threeDigits(value));
}

export const signed = (value: number): string => (value > 0 ? "+" : "") + number(value);

/** The decimals that show three digits of `spread`. */
export const decimalsFor = (spread: number): number =>
  Math.min(Math.max(2 - Math.floor(Math.log10(spread)), 0), 20);

/** Writes numbers that are read together, such as the parts of a sum, with three digits of their `spread`. */
export function suiting(spread: number): Record<"plain" | "signed", (value: number) => string> {
  if (!(spread > 0 && spread < Infinity)) return { plain: (value) => minus(sixDigits(value)), signed };
  const decimals = decimalsFor(spread);
  const by = (signDisplay: "negative" | "exceptZero") => {
    const format = formatter({
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay,
    });
    return (value: number): string => minus(format(value));
  };
  return { plain: by("negative"), signed: by("exceptZero") };
}

/** A round number on an axis that reaches `size`. Years get no separator, and millions are shortened. */
export const tickText = (value: number, size: number): string =>
  minus((size >= 1e4 ? compact : fullDigits)(value + 0));

/** A share that someone chose, such as 35% or 0.25%. */
export const shortPercent = formatter({ style: "percent", maximumSignificantDigits: 3 });
export const seconds = (value: number): string =>
  value < 1 ? `${count(value * 1000)} ms` : `${number(value)} s`;
export const bytes = (value: number): string =>
  value < 1e6 ? `${number(value / 1e3)} kB` : `${number(value / 1e6)} MB`;
export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const isMissing = (cell: Cell): boolean =>
  cell === null || cell === undefined || cell === "" || Number.isNaN(cell);

/** Writes a date as ISO text, without trailing parts that are zero. The package reads it back as UTC. */
export const isoDate = (date: Date): string =>
  date.toISOString().replace(/(T00:00)?:00\.000Z$|(\.000)?Z$/, "");

export function cellText(cell: Cell): string {
  if (isMissing(cell)) return "";
  if (cell instanceof Date) return isoDate(cell).replace("T", " ");
  return typeof cell === "number" ? (Number.isInteger(cell) ? String(cell) : fullDigits(cell)) : String(cell);
}

/** Seconds since midnight as a time of day. */
export const clockText = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 16);
