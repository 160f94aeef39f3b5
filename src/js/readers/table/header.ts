// Headers that take more than one row, or lack a cell.

import { tidy } from "../../frame/tidy.js";
import { isBlank } from "../../schema/read/cells.js";
import { filled, hasNoValue, isDate, isValue, isYear, valueColumns, wordCount } from "./sample.js";

/** What a survey's export has below a question with one answer. */
const ONLY_ANSWER = /^(?:Open-Ended )?Response$/;
/** Qualtrics has a row of these below the names and the questions. */
const IMPORT_ID = /^\{\s*["']ImportId["']\s*:/;
/** What may stand below the name of a column of words, in a row of units. */
const NO_UNIT = /^(?:[([].*[)\]]|units?|einheit|unité|text|string|str|name|label|category|id|code|type)$/i;
const COMMON_UNIT = /^(?:[([].*[)\]]|\D*[%°\p{Sc}]\D*|[kmcµ]?[gm][23²³]?|m[ls]|kWh?|k?m\/[hs]|USD|EUR|GBP)$/u;

/** Such as `(D)` and `[c]`. Statistics offices write these for withheld numbers, though `(m)` may be a unit. */
const FLAG = /^[([]\p{L}[)\]]$/u;

/** Words or a unit, where a number would be. A mark such as `**` is a withheld value. */
export const isLabel = (cell = ""): boolean =>
  /[\p{L}%°\p{Sc}]/u.test(cell) && !/\d\d|^\d/.test(cell) && !hasNoValue(cell);

export const isImportIds = (row: string[] = []): boolean => row.some((cell) => IMPORT_ID.test(cell));

/**
 * Whether `row`, which is below `header` and has no value in the `numeric` columns, gives the columns' units
 * or describes them. Otherwise it is a row of data whose numbers were withheld.
 */
export function describesColumns(
  row: string[],
  header: string[],
  below: string[][],
  numeric: number[],
): boolean {
  const labelled = numeric.filter((column) => isLabel(row[column]));
  const labels = labelled.map((column) => row[column].trim());
  const areUnits = labels.every((label) => COMMON_UNIT.test(label));
  if (labels.length === 0 || (labels.length === 1 && filled(row) > 1 && !areUnits)) return false;
  if (labelled.some((column) => below.some((other) => other[column] === row[column]))) return false;
  const isNumeric = new Set(numeric);
  const isUnnamed = (cell: string, column: number): boolean =>
    isNumeric.has(column) || hasNoValue(cell) || NO_UNIT.test(cell.trim());
  if ((areUnits && !labels.every((label) => FLAG.test(label))) || row.every(isUnnamed)) return true;
  const areSentences = labels.filter((label) => wordCount(label) > 2).length * 2 >= labels.length;
  const repeatsName = labelled.some((column) => row[column] === header[column]);
  return new Set(labels).size === labels.length && (areSentences || repeatsName);
}

/**
 * The names of the columns, if `upper` has questions or groups and `lower` the choices or parts of each, and
 * neither row would do alone.
 */
export function joinHeaders(upper: string[], lower: string[], below: string[][]): string[] | undefined {
  const width = Math.max(upper.length, lower.length);
  const [above, parts] = [upper, lower].map((row) =>
    Array.from({ length: width }, (_, c) => tidy(row[c] ?? "")),
  );
  if (filled(above) < 2 || above.some((cell) => isValue(cell) && !isYear(cell))) return undefined;
  const isSurvey = parts.some(
    (cell, c) => ONLY_ANSWER.test(cell) && below.every((row) => row[c] !== lower[c]),
  );
  const spans = (c: number): boolean => !!above[c] && !!parts[c] && above[c + 1] === "" && !!parts[c + 1];
  const numeric = valueColumns(below, width);
  const given = parts.filter(Boolean);
  const isIncomplete = new Set(given).size < given.length || above.some((cell, c) => cell && !parts[c]);
  const isNames =
    numeric.length > 0 &&
    numeric.every((c) => !isValue(parts[c]) || (isYear(parts[c]) && !isYear(below[0][c])));
  const isGrouped = isNames && isIncomplete && above.some((_, c) => spans(c));
  if (!isGrouped && !(isSurvey && (isIncomplete || above.includes("")))) return undefined;
  let group = "";
  return parts.map((part, c) => {
    group = above[c] || (part && group);
    return ONLY_ANSWER.test(part) ? group : [group, part].filter(Boolean).join(": ");
  });
}

/**
 * The names of the columns, if `levels` are the rows of a pivot's column labels and `index` the row below them,
 * in which pandas writes only the names of the first columns.
 */
export function pivotNames(levels: string[][], index: string[], below: string[][]): string[] | undefined {
  const keys = filled(index);
  const [upper, lower] = [levels[0], levels[levels.length - 1]].map((row) => row.slice(keys));
  const isIndex = index.slice(0, keys).every((cell) => !hasNoValue(cell) && !isValue(cell));
  const hasCorner = levels.every((row) => filled(row.slice(0, keys - 1)) === 0 && !isBlank(row[keys]));
  if (!isIndex || !hasCorner || filled(lower) < lower.length) return undefined;
  // A table's first row of data may lack its numbers, and a section may have a heading. Neither is a pivot.
  const isGrouped = new Set(upper.filter((cell) => !isBlank(cell))).size < lower.length;
  const [startsBlank, endsBlank] = [levels[0], levels[levels.length - 1]].map((row) =>
    isBlank(row[keys - 1]),
  );
  const mayBeData = !startsBlank && upper.some((cell) => isValue(cell) && !isYear(cell));
  if (mayBeData || !(isGrouped || endsBlank)) return undefined;
  if (below.some((row) => filled(row.slice(keys)) === 0)) return undefined;
  if (!valueColumns(below, keys + lower.length).includes(keys)) return undefined;
  const labels = levels.map(() => "");
  const names = lower.map((_, c) => {
    for (const [level, row] of levels.entries()) labels[level] = tidy(row[keys + c] ?? "") || labels[level];
    return labels.join(": ");
  });
  return [...index.slice(0, keys), ...names];
}

/** Whether each of `rows` starts with a name of its own that `header` has no cell for, as R writes them. */
export function hasRowNames(header: string[], rows: string[][]): boolean {
  const width = header.length + 1;
  if (rows.length === 0 || rows.some((row) => row.length !== width)) return false;
  // A separator at the end of each row, or a name such as `Smith, Jo` without its quotes, also adds a cell.
  if (rows.every((row) => isBlank(row[width - 1]))) return false;
  if (rows.every((row) => row[1][0] === " ") && header[1]?.[0] !== " ") return false;
  const names = rows.map(([name]) => name.trim());
  if (names.includes("") || new Set(names).size < names.length) return false;
  if (names.every((name) => isDate(name) || !isValue(name))) return names.length > 1;
  const counts = names.every((name, at) => name === String(Number(names[0]) + at)) && Number(names[0]) <= 1;
  return names.every((name) => /^\d+$/.test(name)) && (names.length >= 10 || (counts && names.length > 1));
}
