import { quoteText, SOURCE, type Step, select, withDigits, withSteps } from "../syntax.js";
import { addedList, type Dialect } from "./dialect.js";

const toRegex = (pattern: string): string =>
  `^${withDigits(pattern).replace(/\[.*?\]|[*.+]/g, (piece) => (piece === "*" ? ".*" : piece.length > 1 ? piece : `[${piece}]`))}$`;

/**
 * On a large table PostgreSQL compiles expressions with LLVM, which for trees takes far longer than the query.
 * It leaves a `VALUES` list of several rows alone, and prepares it only once if the row has a subquery.
 */
function selectStep(step: Step, previous?: string): string {
  const names = Object.keys(step);
  const row = Object.entries(step).map(([name, value]) => (name === value ? name : `/* ${name} */ ${value}`));
  const values = `VALUES (\n  ${row.join(",\n  ")},\n  1 IN (SELECT 1)\n), (${"NULL, ".repeat(names.length)}NULL) LIMIT 1`;
  return `SELECT step.* FROM ${previous ? `${previous}, LATERAL ` : ""}(${values}) AS step (${names.join(", ")})`;
}

export const postgres: Dialect = {
  title: "PostgreSQL",
  mostValues: 1600,
  longestName: 63,
  greatest: "greatest",
  least: "least",
  position: "strpos",
  chr: "chr",

  number: (value) => `'${value}'::float8`,
  // Whether a backslash escapes in a plain string depends on a setting. In an E string it always does.
  text: (value) =>
    value.includes("\\") ? `E${quoteText(value.replaceAll("\\", "\\\\"))}` : quoteText(value),
  toDouble: (value) => `CAST(${value} AS float8)`,
  matches: (text, pattern) => `${text} ~ '${toRegex(pattern)}'`,
  // A query cannot raise an error, but a failed cast is reported with its text.
  fail: (message) => `CAST(${message} AS float8)`,

  cellText: (cell) => `CAST(${cell} AS text) COLLATE "default"`,
  cellIsoText: (cell) => `(to_json(${cell}) #>> '{}')`,
  // Every branch must compile for a column of any type, and only the cast to text does.
  cellNumber: (cell) =>
    `CASE WHEN pg_typeof(${cell}) = ANY ('{int2,int4,int8,float4,float8,numeric}'::regtype[]) THEN ${cell}::text::float8` +
    ` WHEN pg_typeof(${cell}) = 'boolean'::regtype THEN ${cell}::text::boolean::integer END`,
  isInstant: (cell) => `pg_typeof(${cell}) = 'timestamptz'::regtype`,
  seconds: (text) => `date_part('epoch', CAST(${text} AS timestamp))`,
  calendarPart: (part, days) => `date_part('${part}', DATE '1970-01-01' + CAST(${days} AS integer))`,

  query(table, steps, added) {
    const columns = select([`${SOURCE}.*`, ...addedList(added, (value) => `scores.${value}`)]);
    const scores = `${withSteps(steps, selectStep)}\nSELECT * FROM step${steps.length}`;
    return `${columns}\nFROM ${table} AS ${SOURCE} CROSS JOIN LATERAL (\n${scores}\n) AS scores`;
  },
};
