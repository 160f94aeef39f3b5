// Dates and times of typed formats, as the ISO text that a CSV file would have.

import { DAY } from "../../schema/read/dates.js";

/** Milliseconds since midnight, as `17:05:00`. */
export const clockText = (time: number): string =>
  new Date(time % DAY).toJSON()?.slice(11, time % 1000 ? 23 : 19) ?? "";

/** Milliseconds since 1970 by a wall clock. With the clock's `zone`, such as `+01:00`, midnight is spelt out too. */
export function dateText(time: number, zone = ""): string {
  const text = new Date(time).toJSON();
  if (!text) return "";
  return time % DAY === 0 && !zone ? text.slice(0, -14) : text.slice(0, time % 1000 ? -1 : -5) + zone;
}
