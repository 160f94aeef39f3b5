// A sheet holds dates and times as numbers. Only a cell's number format tells them apart (ECMA-376, 18.8.30).

import { DAY } from "../../schema/read/dates.js";
import { clockText, dateText } from "../table/moments.js";
import type { Written } from "../table/rows.js";

/** A number is the width to which zeros pad a code, such as a postcode. */
export type NumberFormat = "plain" | "date" | "time" | number;

const [START_OF_1900_SYSTEM, START_OF_1904_SYSTEM] = [Date.UTC(1899, 11, 30), Date.UTC(1904, 0, 1)];
/** Excel counts a 29 February 1900, which never was. */
const FIRST_TRUE_SERIAL = 61;

/** The formats that a file names without defining them. From 27 on, they are those of East Asia and Thailand. */
const BUILT_IN: [first: number, last: number, format: NumberFormat][] = [
  [14, 17, "date"],
  [18, 21, "time"],
  [22, 22, "date"],
  [27, 31, "date"],
  [32, 35, "time"],
  [36, 36, "date"],
  [45, 45, "time"],
  [47, 47, "time"],
  [50, 58, "date"],
  [71, 74, "date"],
  [75, 76, "time"],
  [77, 77, "date"],
  [81, 81, "date"],
];

export const builtInFormat = (id: number): NumberFormat =>
  BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? "plain";

export function parseFormat(code: string): NumberFormat {
  // Excel allows a code 255 characters. Literal text and padding say nothing of the number.
  const [section] = code
    .slice(0, 255)
    .replace(/"[^"]*"|[\\_*]./g, " ")
    .split(";");
  if (/^0{2,}$/.test(section)) return section.length;
  // Elapsed time, as in [h]:mm, may pass a day, so it stays a number of days.
  if (/\[(?:h+|m+|s+)\]/i.test(section)) return "plain";
  const letters = section.replace(/\[[^\]]*\]|general/gi, "");
  if (/[#?]|(?<![.0])0/.test(letters)) return "plain";
  if (/[yd]/i.test(letters)) return "date";
  return /[hs]/i.test(letters) ? "time" : /m/i.test(letters) ? "date" : "plain";
}

/** The cell that the number in `text` stands for. Dates count days from 1900, or from 1904. */
export function formatted(text: string, format: NumberFormat, from1904: boolean): Written {
  const value = Number(text);
  if (format !== "date" && format !== "time") {
    if (format !== "plain" && /^\d+$/.test(text)) return text.padStart(format, "0");
    return Number.isSafeInteger(value) || !/^-?\d+$/.test(text) ? value : text;
  }
  // A date that is shown as its time alone keeps its day. A smaller number is a time that ran past midnight.
  const isTime = format === "time" ? value < FIRST_TRUE_SERIAL : value < 1 && !from1904;
  if (isTime && value >= 0) return clockText(Math.round(value * DAY));
  const isEarly = value > 0 && value < FIRST_TRUE_SERIAL - 1;
  const start = from1904 ? START_OF_1904_SYSTEM : START_OF_1900_SYSTEM + (isEarly ? DAY : 0);
  return dateText(start + Math.round(value * DAY)) || value;
}
