// The SQL that all three databases share.

/** A query works in steps. Each gives these expressions, by name, from those of the step before. */
export type Step = Record<string, string>;

/** The alias of the user's table. */
export const SOURCE = "scored_row";

/** NUL and half a surrogate pair cannot be written in SQL. */
export const isWritable = (text: string): boolean => !text.includes("\0") && !/\p{Cs}/u.test(text);

/** The change of case that every database makes. */
export const lowerAscii = (text: string): string =>
  text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export type Branch = [condition: string, result: string | number];

const whens = (branches: Branch[], gap: string): string =>
  branches.map(([condition, result]) => `${gap}WHEN ${condition} THEN ${result}`).join("");

/** PostgreSQL takes a CASE whose results are all `NULL` for text. */
const changesNothing = (branches: Branch[], otherwise: string): boolean =>
  branches.every(([, result]) => result === otherwise);

/** The result of the first branch whose condition holds. */
export const firstOf = (branches: Branch[], otherwise = "NULL", gap = " "): string =>
  changesNothing(branches, otherwise) ? otherwise : `CASE${whens(branches, gap)}${gap}ELSE ${otherwise} END`;

/** The result of the first branch whose key equals `value`. */
export function lookUp(value: string, branches: Branch[], otherwise = "NULL", gap = " "): string {
  if (changesNothing(branches, otherwise)) return otherwise;
  return `CASE ${value}${whens(branches, " ")}${gap}ELSE ${otherwise} END`;
}

/** In a pattern, `#` is a digit. */
export const withDigits = (pattern: string): string => pattern.replaceAll("#", "[0-9]");

/** A step that only passes values on. */
export const passOn = (names: string[]): Step => Object.fromEntries(names.map((name) => [name, name]));

/** SQLite and DuckDB refuse an expression that is 1,000 operators deep, and SQLite a call with 128 arguments. */
const GROUP_SIZE = 32;

/** Combines the items in groups, and those in groups again, so that no expression nests deeply. */
export function inGroups(items: string[], combine: (group: string[]) => string): string {
  if (items.length === 1) return items[0];
  const groups = Array.from({ length: Math.ceil(items.length / GROUP_SIZE) }, (_, index) =>
    items.slice(index * GROUP_SIZE, (index + 1) * GROUP_SIZE),
  );
  return inGroups(
    groups.map((group) => (group.length === 1 ? group[0] : combine(group))),
    combine,
  );
}

export const sumOf = (terms: string[], gap = " "): string =>
  inGroups(terms, (group) => `(${group.join(`${gap}+ `)})`);

/** The steps as `WITH` tables named `step1`, `step2` and so on. `select` is given the name of the one before. */
export function withSteps(steps: Step[], select: (step: Step, previous?: string) => string): string {
  const tables = steps.map(
    (step, index) => `step${index + 1} AS (\n${select(step, index > 0 ? `step${index}` : undefined)}\n)`,
  );
  return `WITH ${tables.join(",\n")}`;
}

export const selectList = (columns: Iterable<[name: string, value: string]>): string[] =>
  Array.from(columns, ([name, value]) => (name === value ? name : `${value} AS ${name}`));

export const select = (items: string[]): string => `SELECT\n  ${items.join(",\n  ")}`;
