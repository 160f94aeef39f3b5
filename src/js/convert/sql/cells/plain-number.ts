// Rewrites a number's text, with its column's unit and marks, as JavaScript would write it.

import type { Spelling } from "../../../core/spelling.js";
import type { Dialect } from "../dialects/dialect.js";
import { type Branch, firstOf, isWritable, passOn, type Step } from "../syntax.js";
import { type CellContext, trimmed } from "./cell.js";

/** The text without the unit, if it has that at its end, at its start, or after a minus. */
function withoutUnit(text: string, unit: string, dialect: Dialect): string {
  const [length, mark] = [[...unit].length, dialect.text(unit)];
  const ends = `substr(${text}, length(${text}) - ${length - 1}) = ${mark}`;
  const before = trimmed(`substr(${text}, 1, length(${text}) - ${length})`, dialect);
  if (unit === "%") return firstOf([[ends, `${before} || 'e-2'`]], text);
  const branches: Branch[] = [
    [ends, before],
    [`substr(${text}, 1, ${length}) = ${mark}`, `trim(substr(${text}, ${length + 1}))`],
    [`substr(${text}, 1, ${length + 1}) = '-' || ${mark}`, `'-' || substr(${text}, ${length + 2})`],
  ];
  return firstOf(branches, text);
}

/** The text with a point as its decimal mark and no thousands marks. It is `NULL` if a mark is out of place. */
function withPoint(text: string, decimal: Spelling["decimal"], { matches }: Dialect): string {
  const [mark, group] = decimal === "," ? [",", "."] : [".", ","];
  // With a space at each end, a pattern can say that a run of digits is over.
  const faults = [
    `*${group}[^0-9]*`,
    `*${group}#[^0-9]*`,
    `*${group}##[^0-9]*`,
    `*${group}####*`,
    `*####${group}*`,
    `*[^0-9]${group}*`,
    `*[ +-]0*${group}*`,
    `*[${mark}eE]*${group}*`,
    "*,[^0-9]*",
  ];
  const isFaulty = faults.map((fault) => matches(`(' ' || ${text} || ' ')`, fault)).join(" OR ");
  return firstOf([[`NOT (${isFaulty})`, `replace(replace(${text}, '${group}', ''), ',', '.')`]]);
}

/** Steps to follow `start`, whose values they keep, and the name of the rewritten `text` in the last of them. */
export function plainSteps(start: Step, text: string, { dialect, column, first }: CellContext) {
  const { decimal, unit } = column.spelling ?? {};
  const steps = [start];
  let plain = text;
  const rewrite = (value: string): void => {
    plain = `plain${first}`;
    steps.push({ ...passOn(Object.keys(start)), [plain]: value });
  };
  if (typeof unit === "string" && unit !== "" && isWritable(unit)) rewrite(withoutUnit(plain, unit, dialect));
  if (decimal) rewrite(withPoint(plain, decimal, dialect));
  return { steps, plain };
}
