// Which of a table's columns are features.

import { CoppiceError, show } from "../../core/errors.js";
import { MAX_COLUMNS } from "../../core/limits.js";
import { suggestion } from "../../core/options.js";
import type { Yielder } from "../../core/pacing.js";
import type { ColumnType } from "../../core/types.js";
import type { TableView } from "../../frame/view.js";
import { type Roles, roleNames } from "../roles.js";
import type { Schema } from "../schema.js";
import type { ColumnHints } from "./column-survey.js";

export interface SelectionOptions extends Roles {
  features?: readonly string[];
  exclude?: readonly string[];
  types?: Record<string, ColumnType>;
  time?: string;
}

export interface Selection {
  names: readonly string[];
  /** The time column, if it is among `names` only so that it is read, and is to be no feature. */
  passing?: string;
  hints(name: string): ColumnHints;
}

export function checkWidth(width: number): void {
  if (width <= MAX_COLUMNS) return;
  throw new CoppiceError(
    "LIMIT_EXCEEDED",
    `The table has ${width} columns or more; the limit is ${MAX_COLUMNS}.`,
  );
}

/** Every column's name. Rows that are objects may differ in their keys. */
export async function columnNames(view: TableView, yielder: Yielder): Promise<readonly string[]> {
  const { records, names: first } = view;
  if (!records) return first;
  const names = new Set(first);
  for (let row = 0; row < records.length; await yielder.yieldIfDue()) {
    for (let keys = 0; row < records.length && keys < 100_000; row++, keys++) {
      let place = 0;
      for (const key in records[row]) {
        if (key !== first[place++] && Object.hasOwn(records[row], key)) names.add(key);
      }
      keys += place;
    }
    checkWidth(names.size);
  }
  return [...names];
}

export function refuseUnknown(option: string, column: string, names: readonly string[]): never {
  const listed = `${names.slice(0, 12).map(show).join(", ")}${names.length > 12 ? ", …" : ""}`;
  const hint = suggestion(column, names.slice(0, 2000)) || ` Its columns are ${listed}.`;
  const message = `The option "${option}" names the column ${show(column)}, which the table does not have.${hint}`;
  throw new CoppiceError("INVALID_OPTION", message, { column, option });
}

function checkNames(option: string, columns: readonly string[], roles: string[]): void {
  const seen = new Set<string>();
  for (const column of columns) {
    const problem = seen.has(column)
      ? " twice"
      : roles.includes(column) && ", which is the target, weight or group";
    if (problem) {
      throw new CoppiceError("INVALID_OPTION", `The option "${option}" names ${show(column)}${problem}.`, {
        column,
        option,
      });
    }
    seen.add(column);
  }
}

export function refuseMisfit(problem: string, column?: string): never {
  throw new CoppiceError("INVALID_OPTION", `The model in "continueFrom" does not fit: ${problem}.`, {
    column,
    option: "continueFrom",
  });
}

/**
 * `all` are the table's columns. With `warmStart`, the features of that model come first, in its order.
 * `partial` says that later batches may have more keys than this one, and `mayBeEmpty` that nothing is to be learned.
 */
export function selectColumns(
  view: TableView,
  all: readonly string[],
  options: SelectionOptions,
  { warmStart, partial, mayBeEmpty }: { warmStart?: Schema; partial: boolean; mayBeEmpty?: boolean },
): Selection {
  const { features, exclude = [], types = {}, time } = options;
  const keys = new Set(view.records ? all : []);
  const named = {
    features: features ?? [],
    exclude,
    types: Object.keys(types),
    time: time === undefined ? [] : [time],
  };
  for (const [option, names] of partial && features ? [] : Object.entries(named)) {
    const unknown = names.find((name) => !keys.has(name) && !view.has(name));
    if (unknown !== undefined) refuseUnknown(option, unknown, all);
  }
  const roles = roleNames(options);
  checkNames("features", features ?? [], roles);
  checkNames("time", named.time, roles);
  const left = new Set([...roles, ...exclude]);
  const chosen = (features ?? all).filter((name) => !left.has(name));
  if (chosen.length === 0 && !mayBeEmpty)
    throw new CoppiceError("INVALID_DATA", "The table has no column to learn from.");
  const stated = new Map(Object.entries(types));
  const offered = new Set(warmStart ? chosen : []);
  const before = new Map(warmStart?.columns.map((column) => [column.name, column]));
  for (const [name, { type }] of before) {
    if (!offered.has(name)) refuseMisfit(`its feature ${show(name)} is not among the table's features`, name);
    if ((stated.get(name) ?? type) !== type)
      refuseMisfit(`its feature ${show(name)} has the type ${show(type)}`, name);
  }
  const isFeature = time === undefined || (warmStart ? before.has(time) : chosen.includes(time));
  const passing = isFeature ? undefined : time;
  const added = chosen.filter((name) => !before.has(name) && name !== passing);
  return {
    names: [...before.keys()].concat(added, passing ?? []),
    passing,
    hints(name) {
      const type = before.get(name)?.type ?? stated.get(name);
      return {
        type,
        wanted: type !== undefined || features !== undefined || name === time,
        warmStart: before.get(name),
      };
    },
  };
}
