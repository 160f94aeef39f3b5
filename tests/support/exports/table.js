// A table for a database: `{ name, columns: [name, type][], rows: Cell[][] }`.

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

export const asText = (cell) =>
  cell === null ? null : cell instanceof Date ? cell.toISOString() : String(cell);

const STANDARD = { double: "double precision", decimal: "decimal(18, 4)" };

/** The name of a type in PostgreSQL and DuckDB. */
export const standardType = (type) => STANDARD[type] ?? type;

export function createTable({ name, columns }, typeOf) {
  const list = columns.map(([column, type]) => `${quoted(column)} ${typeOf(type)}`);
  return `DROP TABLE IF EXISTS ${quoted(name)}; CREATE TABLE ${quoted(name)} (${list.join(", ")});`;
}

function typeOfCells(cells) {
  const cell = cells.find((one) => one !== null);
  if (cell instanceof Date) return "timestamptz";
  return { number: "double", boolean: "boolean" }[typeof cell] ?? "text";
}

/** Row objects as a table. A column's type is that of its first cell, unless `types` has it. */
export function tableOf(rows, types = {}, name = "cases") {
  const names = Object.keys(rows[0]);
  const cells = rows.map((row) => names.map((column) => row[column] ?? null));
  const columns = names.map((column, at) => [
    column,
    Object.hasOwn(types, column) ? types[column] : typeOfCells(cells.map((row) => row[at])),
  ]);
  return { name, columns, rows: cells };
}
