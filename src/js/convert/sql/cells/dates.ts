// Dates and times of day. Every type is read through its ISO text, which is the same in all three databases.

import { DAY } from "../../../schema/read/dates.js";
import { featureCount } from "../../../schema/schema.js";
import { type Branch, firstOf, passOn, type Step } from "../syntax.js";
import { type CellContext, type CellSteps, featureName, markerBranches, readWord, trimmed } from "./cell.js";
import { asIsoDate, asIsoTime } from "./date-layouts.js";

const PADDING = "0000-00-00 00:00:00.000";
const WHOLE = "####-##-## ##:[0-5]#:[0-5]#.###*";
/** The ways to write a zone after a clock, by their length. */
const ZONES = { 6: "[+-]##:[0-5]#", 5: "[+-]##[0-5]#", 3: "[+-]##", 1: "Z" };

/** A number among dates, as milliseconds since 1970. One that could be a count of seconds or days is `NULL`. */
function numberedDate(number: string, { column, rules }: CellContext): string {
  if (rules.cellRules) return number;
  const isMilliseconds = `abs(${number}) >= 1e10 OR ${number} = floor(${number} / ${DAY}) * ${DAY}`;
  const branches: Branch[] = [[isMilliseconds, number]];
  if (column.spelling?.serial)
    branches.push([`${number} BETWEEN 3000 AND 2958465`, `floor((${number} - 25569) * 86400 + 0.5) * 1000`]);
  return firstOf(branches);
}

/**
 * Steps that end with `time`, in milliseconds since 1970, and `ahead`, which is how many milliseconds the clock
 * that counts is ahead of UTC. A time of day is read as one on the first day of 1970.
 */
function instantSteps(context: CellContext): Step[] {
  const { dialect, column, rules, cell, first } = context;
  const { matches, toDouble } = dialect;
  const [number, text, instant, iso, zone, clock, time, ahead] =
    "number text instant iso zone clock time ahead".split(" ").map((name) => name + first);
  const isDate = column.type === "date";
  const kept = passOn([number, text, instant]);

  const dated = isDate ? asIsoDate(text, column.spelling ?? {}, dialect) : asIsoTime(text, dialect);
  const zoneLengths = Object.entries(ZONES).map(
    ([length, pattern]): Branch => [matches(text, `*:*#${pattern}`), length],
  );

  const length = `length(${iso}) - ${zone}`;
  const isWhole = `${length} = 10 OR ${length} = 16 OR ${length} = 19 OR ${length} > 20`;
  const padded = `substr(${iso}, 1, ${length}) || substr('${PADDING}', ${length} + 1)`;
  const minutes = firstOf([[`${zone} > 3`, toDouble(`substr(${iso}, length(${iso}) - 1)`)]], "0");
  // The sign and the hours, then the sign before a 1.
  const [hours, sign] = [`substr(${iso}, ${length} + 1, 3)`, `substr(${iso}, ${length} + 1, 1) || '1'`].map(
    toDouble,
  );

  const isValid = `${matches(clock, WHOLE)} AND substr(${clock}, 12, 2) < '24' AND NOT ${matches(`substr(${clock}, 21)`, "*[^0-9]*")}`;
  const onClock = `${dialect.seconds(`substr(${clock}, 1, 19)`)} * 1000 + ${toDouble(`substr(${clock}, 21, 3)`)}`;
  // As with a `Date`, an instant at local midnight means that day if the model's dates are days.
  const isDay = column.spelling?.days && `${instant} = 1 AND substr(${clock}, 12) = '${PADDING.slice(11)}'`;
  const offset = !isDate ? "0" : isDay ? firstOf([[isDay, 0]], ahead) : ahead;
  const fromNumber = isDate ? numberedDate(number, context) : number;
  const fromText = firstOf([[isValid, isDate ? `${onClock} - ${offset}` : `(${onClock}) / 1000`]]);
  const expected = isDate ? "a date that SQL can read, such as 2024-03-31" : "a time of day such as 17:05";
  const value = `coalesce(${fromNumber}, ${fromText},\n    ${readWord(text, expected, context)})`;

  return [
    {
      [number]: `nullif(${dialect.cellNumber(cell)}, ${dialect.number(Number.NaN)})`,
      [text]: trimmed(dialect.cellIsoText(cell), dialect),
      [instant]: firstOf(dialect.isInstant ? [[dialect.isInstant(cell), 1]] : [], "0"),
    },
    { ...kept, [iso]: dated, [zone]: firstOf(zoneLengths, "0") },
    {
      ...kept,
      [clock]: firstOf([[isWhole, padded]]),
      [ahead]: firstOf([[`${zone} > 1`, `(${hours} * 60 + ${sign} * ${minutes}) * 60000`]], "0"),
    },
    {
      [time]: firstOf(markerBranches(text, context), value),
      ...(isDate && { [ahead]: rules.cellRules ? "0" : firstOf([[`${instant} = 0`, ahead]], "0") }),
    },
  ];
}

export const timeSteps: CellSteps = (context) => [
  ...instantSteps(context),
  { [featureName(context.first)]: `time${context.first}` },
];

export const dateSteps: CellSteps = (context) => {
  const { dialect, column, first } = context;
  const [time, ahead, days] = [`time${first}`, `ahead${first}`, `days${first}`];
  const [month, day] = [dialect.calendarPart("month", days), dialect.calendarPart("day", days)];
  // In the order of `DATE_PARTS`. The last is Meeus's day of the year, for a leap year.
  const parts = [
    time,
    month,
    `${days} + 4 - 7 * floor((${days} + 4) / 7)`,
    `floor((${time} + ${ahead} - ${days} * ${DAY}) / 3600000)`,
    day,
    `floor(275 * ${month} / 9.0) - floor((${month} + 9) / 12.0) + ${day} - 30`,
  ];
  return [
    ...instantSteps(context),
    { ...passOn([time, ahead]), [days]: `floor((${time} + ${ahead}) / ${DAY})` },
    Object.fromEntries(
      parts.slice(0, featureCount(column)).map((part, index) => [featureName(first + index), part]),
    ),
  ];
};
