import type { Cell } from "coppice/csv";

const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en", options).format;
const minus = (text: string): string => text.replace("-", "−");
const threeDigits = formatter({ maximumSignificantDigits: 3 });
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

const OPTION_ADVICE =
  /"(?:encoding|decimal|dateOrder|header|missing|keepCase|types|task|exclude|classWeight|maxCategories)"/;

/** Drops a package error's advice about API options, because the page has its own controls for them. */
export function plainly(message: string): string {
  const sentences = message.split(/(?<=\.) (?=[A-Z])/);
  return sentences.filter((sentence, at) => at === 0 || !OPTION_ADVICE.test(sentence)).join(" ");
}

/** Seconds since midnight as a time of day. */
export const clockText = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 16);
