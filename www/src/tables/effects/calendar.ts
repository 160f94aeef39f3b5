// The parts of a date, in words.

import type { TreeSplit } from "coppice";

export type CalendarPart = Exclude<TreeSplit["part"], "time" | undefined>;

/** The package counts 29 February in every year, so days are named by a leap year. It began on a Saturday. */
const named = (options: Intl.DateTimeFormatOptions, month: number, day: number): string =>
  new Date(Date.UTC(2000, month - 1, day)).toLocaleDateString("en", { ...options, timeZone: "UTC" });

interface Part {
  title: string;
  first: number;
  last: number;
  name(value: number): string;
  /** A part with too many values for a bar each is drawn as a curve, with these ticks. */
  ticks?: number[];
}

export const CALENDAR: Record<CalendarPart, Part> = {
  month: { title: "month", first: 1, last: 12, name: (month) => named({ month: "long" }, month, 1) },
  weekday: { title: "weekday", first: 0, last: 6, name: (day) => named({ weekday: "long" }, 1, day + 2) },
  hour: { title: "hour", first: 0, last: 23, name: (hour) => `${hour}h`, ticks: [0, 6, 12, 18, 23] },
  day: { title: "day of the month", first: 1, last: 31, name: String, ticks: [1, 8, 15, 22, 31] },
  yearday: {
    title: "day of the year",
    first: 1,
    last: 366,
    name: (day) => named({ month: "short", day: "numeric" }, 1, day),
    ticks: [1, 92, 183, 275],
  },
};
