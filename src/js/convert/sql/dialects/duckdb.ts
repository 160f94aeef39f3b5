import { quoteText, SOURCE, select, selectList, withDigits } from "../syntax.js";
import { addedList, type Dialect } from "./dialect.js";

const cellText = (cell: string): string => `CAST(${cell} AS VARCHAR)`;

export const duckdb: Dialect = {
  title: "DuckDB",
  mostValues: Infinity,
  mostCases: 4000,
  greatest: "greatest",
  least: "least",
  position: "instr",
  chr: "chr",

  // Without an exponent, a number is a DECIMAL.
  number: (value) =>
    Number.isFinite(value) ? `${value}${/e/.test(`${value}`) ? "" : "e0"}` : `'${value}'::DOUBLE`,
  text: quoteText,
  toDouble: (value) => `CAST(${value} AS DOUBLE)`,
  matches: (text, pattern) => `${text} GLOB '${withDigits(pattern).replaceAll("[^", "[!")}'`,
  fail: (message) => `CAST(error(${message}) AS DOUBLE)`,

  cellText,
  cellIsoText: cellText,
  // By way of text, a DECIMAL becomes the nearest float64.
  cellNumber: (cell) =>
    `CASE WHEN typeof(${cell}) = 'BOOLEAN' THEN CAST(${cellText(cell)} = 'true' AS DOUBLE)` +
    ` WHEN regexp_matches(typeof(${cell}), '^(U?[A-Z]*INT|FLOAT|DOUBLE|DECIMAL)') THEN TRY_CAST(${cellText(cell)} AS DOUBLE) END`,
  isInstant: (cell) => `typeof(${cell}) = 'TIMESTAMP WITH TIME ZONE'`,
  seconds: (text) => `epoch(TRY_CAST(${text} AS TIMESTAMP))`,
  calendarPart: (part, days) => `${part}(DATE '1970-01-01' + CAST(${days} AS INTEGER))`,

  // A lateral join would lose the order of the rows, so each row goes through the steps as one struct.
  query(table, steps, added) {
    const from = steps.reduce(
      (inner, step, index) =>
        `(\n${select([SOURCE, ...selectList(Object.entries(step))])}\nFROM ${inner}\n) AS step${index + 1}`,
      `${table} AS ${SOURCE}`,
    );
    return `${select([`${SOURCE}.*`, ...addedList(added, (value) => `step${steps.length}.${value}`)])}\nFROM ${from}`;
  },
};
