// Finds the columns that suggest a question about the rows.

import type { Cell, Frame } from "coppice/files";
import { isMissing } from "../format.js";
import { inSlices } from "../pacing.js";

const ENTITY =
  /\b(id|customer|client|user|patient|subject|account|member|person|student|employee|household|device|session)s?\b/;
const PERIOD = /\b(year|period|week|timestamp|time step)\b/;
const SAMPLED_ROWS = 50_000;
/** How many other columns are tried as facts about an entity. */
const TRIED_COLUMNS = 30;
const FEWEST_GROUPS = 10;
const FEWEST_UNNAMED_GROUPS = 30;
const FEWEST_TIMES = 8;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]/g, " ")
    .toLowerCase();

const keyOf = (cell: Cell): unknown => (cell instanceof Date ? cell.getTime() : cell);

/** For each row, the first row that has the same value. */
function firstRows(cells: ArrayLike<Cell>): { firsts: number[]; values: number } {
  const seen = new Map<unknown, number>();
  const firsts = Array.from({ length: Math.min(cells.length, SAMPLED_ROWS) }, (_, row) => {
    const key = keyOf(cells[row]);
    if (isMissing(cells[row])) return row;
    if (!seen.has(key)) seen.set(key, row);
    return seen.get(key) as number;
  });
  return { firsts, values: seen.size };
}

/** Whether a column varies, but never among the rows of one group. */
function describesGroups(cells: ArrayLike<Cell>, firsts: number[]): boolean {
  const same = (a: number, b: number): boolean => Object.is(keyOf(cells[a]), keyOf(cells[b]));
  return firsts.every(same) && firsts.some((_, row) => !same(row, 0));
}

/** A column's values repeat, and either its name or two other columns show that they stand for people or things. */
function namesEntities(frame: Frame, name: string, isNumber: boolean): boolean {
  const isNamed = ENTITY.test(wordsOf(name));
  if (isNumber && !isNamed) return false;
  const { firsts, values } = firstRows(frame.column(name));
  const repeats = firsts.filter((first, row) => first !== row).length;
  if (values < (isNamed ? FEWEST_GROUPS : FEWEST_UNNAMED_GROUPS) || repeats < firsts.length / 20)
    return false;
  if (isNamed) return true;
  const others = frame.types.filter((other) => other.name !== name).slice(0, TRIED_COLUMNS);
  return others.filter((other) => describesGroups(frame.column(other.name), firsts)).length >= 2;
}

export interface Suggestions {
  group: string[];
  time: string[];
}

export async function suggest(frame: Frame, signal: AbortSignal): Promise<Suggestions> {
  const found: Suggestions = { group: [], time: [] };
  const examine = (at: number): void => {
    const { name, type } = frame.types[at];
    const isTime = type === "date" || (type === "number" && PERIOD.test(wordsOf(name)));
    if (isTime && firstRows(frame.column(name)).values >= FEWEST_TIMES) found.time.push(name);
    else if ((type === "category" || type === "number") && namesEntities(frame, name, type === "number"))
      found.group.push(name);
  };
  await inSlices(frame.types.length, examine, signal);
  return found;
}
