import { inGroups, quoteText, SOURCE, select, selectList, withDigits, withSteps } from "../syntax.js";
import { addedList, type Dialect } from "./dialect.js";

/** SQLite does not always round a decimal to the nearest float64. With 18 digits no other is near. */
function number(value: number): string {
  if (Number.isNaN(value)) return "NULL";
  if (!Number.isFinite(value)) return value > 0 ? "9e999" : "-9e999";
  return value.toPrecision(18).replace(/(\.\d+?)0*(e|$)/, "$1$2");
}

/** Unlike a cast, this also drops the column's collation. */
const cellText = (cell: string): string => `(${cell} || '')`;

export const sqlite: Dialect = {
  title: "SQLite",
  mostValues: 2000,
  greatest: "max",
  least: "min",
  position: "instr",
  chr: "char",

  number,
  // The command-line shell drops a carriage return at the end of a line, even inside quotes.
  text: (value) => quoteText(value).replaceAll("\r", "' || char(13) || '"),
  toDouble: (value) => `CAST(${value} AS REAL)`,
  matches: (text, pattern) => `${text} GLOB '${withDigits(pattern)}'`,
  // Only a trigger can raise an error, but a bad JSON path is reported with its text.
  fail: (message) => `json_extract('{}', ${message})`,

  cellText,
  cellIsoText: cellText,
  cellNumber: (cell) => `CASE WHEN typeof(${cell}) IN ('integer', 'real') THEN CAST(${cell} AS REAL) END`,
  // SQLite takes 30 February as a day in March.
  seconds: (text) => `CASE WHEN datetime(${text}, '+0 days') = ${text} THEN unixepoch(${text}) END`,
  calendarPart: (part, days) => `CAST(strftime('%${part[0]}', ${days} * 86400, 'unixepoch') AS INTEGER)`,

  query(table, steps, added) {
    // The offset keeps SQLite from copying a step's expressions to each place that uses them.
    const tables = withSteps(
      steps,
      (step, previous) =>
        `${select(selectList(Object.entries(step)))}\n${previous ? `FROM ${previous} ` : ""}LIMIT 1 OFFSET 0`,
    );
    const subquery = (value: string): string => `(\n${tables}\nSELECT ${value} FROM step${steps.length}\n)`;
    const from = `FROM ${table} AS ${SOURCE}`;
    if (added.length === 1) return `${select([`${SOURCE}.*`, ...addedList(added, subquery)])}\n${from}`;
    // SQLite has no lateral join, so a row's numbers come out of the subquery together, as JSON.
    const numbers = inGroups(
      added.map(({ value }) => `quote(${value})`),
      (group) => `(${group.join(" || ',' || ")})`,
    );
    const columns = addedList(added, (_, index) => `json_extract(scores.value, '$[${index}]')`);
    const scores = `json_each(${subquery(`'[[' || ${numbers} || ']]'`)}) AS scores`;
    return `${select([`${SOURCE}.*`, ...columns])}\n${from} CROSS JOIN ${scores}`;
  },
};
