import type { DecimalMark, Spelling } from "../../core/spelling.js";
import { asNumber, type CellReader, textReader } from "./cells.js";

/** A written number under each decimal mark: NaN where that mark does not fit. */
export interface NumberReading extends Record<DecimalMark, number> {
  /** `%`, a currency or a unit of measure; empty if there is none. */
  unit: string;
}

const LONGEST = 80;
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)(?= )`;
const WRITTEN = new RegExp(
  String.raw`^([-+(]?) ?(${CURRENCY})? ?([-+(]?) ?([.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?:[eE]([-+]?\d{1,4}))?([-)]?)` +
    String.raw`(?: ?(%|\p{Sc}|°[CF]?|[kmc][gm]\b)| ([\p{L}/]{1,8}\d?))?(\)?)$`,
  "u",
);
/** Digits may be grouped in threes, or as in India in twos before the last three. */
const DIGITS: Record<DecimalMark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:([,'’ ])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
  ",": /^(\d*|[1-9]\d{0,2}(?:([.'’ ])\d{3})(?:\2\d{3})*)(?:,(\d+))?$/,
};
const SIGNS = new Map([
  ["", 1],
  ["+", 1],
  ["-", -1],
  ["()", -1],
]);

/** Reads `1,234.50`, `1.234,50`, `12%`, `$5`, `(3)`, `3-`, `1.2E+03`, `5 kg` and `-inf`. */
export function parseNumber(cell: string): NumberReading | undefined {
  if (cell.length > LONGEST) return undefined;
  const text = cell.normalize("NFKC").replace(/[−–]/g, "-");
  if (/^[-+]?(?:inf|infinity|∞)$/i.test(text)) {
    const value = text[0] === "-" ? -Infinity : Infinity;
    return { ".": value, ",": value, unit: "" };
  }
  const match = WRITTEN.exec(text);
  if (!match) return undefined;
  const [, outer, currency = "", inner, digits, exponent, after, symbol = "", word = "", close] = match;
  const sign = SIGNS.get(outer + inner + after + close);
  // A capitalised word is a name, as in "12 Main" or "3 May", and no unit.
  const isName = /^\p{Lu}\p{Ll}{2}/u.test(word);
  if (sign === undefined || isName || (currency && symbol + word)) return undefined;
  // The per cent sign moves the exponent, so that 1.1% is exactly 0.011.
  const power = Number(exponent ?? 0) - (symbol === "%" ? 2 : 0);
  const under = (mark: DecimalMark): number => {
    const parts = DIGITS[mark].exec(digits);
    return parts ? sign * Number(`${parts[1].replace(/\D/g, "")}.${parts[3] ?? ""}e${power}`) : Number.NaN;
  };
  const reading = { ".": under("."), ",": under(","), unit: currency + symbol + word };
  return Number.isNaN(reading["."]) && Number.isNaN(reading[","]) ? undefined : reading;
}

/** The start of a bound, such as `<5`. */
export const BOUND = /^(?:[<>]=?|[≤≥]) ?/;

export function numberReader(spelling: Spelling): CellReader {
  const { decimal, unit, bounds, missing = [] } = spelling;
  const read = textReader(spelling, asNumber, (text) => {
    const number = parseNumber(bounds ? text.replace(BOUND, "") : text);
    if (!number) return /^(?:true|false)$/i.test(text) ? Number(text.length === 4) : undefined;
    if (number.unit && (unit ? number.unit !== unit : !/\p{Sc}/u.test(number.unit))) return undefined;
    const { ".": point, ",": comma } = number;
    if (Number.isNaN(point) || (decimal === "," && !Number.isNaN(comma))) return comma;
    // With no known mark, 1.234 is read as JavaScript reads it, and 1,234 could be either.
    return decimal || !text.includes(",") || Number.isNaN(comma) ? point : undefined;
  });
  // A marker such as -999 is written -999.0 or -999,00 in a column with decimals.
  const markers = missing.map(asNumber);
  return (cell) => {
    const value = (decimal === "," && typeof cell === "string" ? undefined : asNumber(cell)) ?? read(cell);
    return value !== undefined && markers.includes(value) ? Number.NaN : value;
  };
}
