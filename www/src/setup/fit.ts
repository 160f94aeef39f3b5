// Fits settings to a table.

import type { Label } from "coppice";
import type { Frame } from "coppice/files";
import { isMissing } from "../format.js";
import { DEFAULTS, type Seed, type Settings } from "../settings.js";

export const typeOf = ({ types }: Frame, column?: string) => types.find(({ name }) => name === column)?.type;

export function firstSettings(frame: Frame): Settings {
  const empty = new Set(
    frame.warnings.filter(({ code }) => code === "EMPTY_COLUMN").map(({ column }) => column),
  );
  const types = frame.types.filter(({ name }) => !empty.has(name));
  const text = types.findLast(({ type }) => type === "text")?.name;
  const target = types.findLast(({ type }) => type === "number" || type === "category")?.name;
  const isCorpus = text !== undefined && (types.length <= 2 || types.at(-1)?.name === text);
  return { ...DEFAULTS, mode: isCorpus ? "topics" : "trees", target: target ?? "", text: text ?? "" };
}

/** Whether the table has the column that the settings learn from. */
export const suits = ({ mode, target, text }: Settings, frame: Frame): boolean =>
  typeOf(frame, mode === "trees" ? target : text) !== undefined;

/** The settings for a table whose columns may have changed. All that does not name a lost column stays. */
export function adapt(settings: Settings, frame: Frame): Settings {
  if (suits(settings, frame)) return settings;
  const { mode, target, text, task } = firstSettings(frame);
  return { ...settings, mode, target, text, task, positive: undefined };
}

/** The target's values and their rows, unless it has other than two. */
export function twoOutcomes(frame: Frame, target: string): Map<Label, number> | undefined {
  if (!typeOf(frame, target)) return undefined;
  const [cells, rows] = [frame.column(target), new Map<Label, number>()];
  for (let row = 0; row < cells.length && rows.size <= 2; row++) {
    const cell = cells[row] as Label;
    if (!isMissing(cell)) rows.set(cell, (rows.get(cell) ?? 0) + 1);
  }
  return rows.size === 2 ? rows : undefined;
}

export function holdsClasses({ target, task }: Settings, frame: Frame): boolean {
  if (typeOf(frame, target) !== "number") return true;
  return task === "auto" ? twoOutcomes(frame, target) !== undefined : task === "classification";
}

/** A seed without a name takes its first word, and seeds with one name are one topic. */
function usableSeeds(seeds: Seed[]): Seed[] {
  const byName = new Map<string, string[]>();
  for (const { name, words } of seeds) {
    const key = name.trim() || words[0];
    if (words.length > 0) byName.set(key, [...(byName.get(key) ?? []), ...words]);
  }
  return Array.from(byName, ([name, words]) => ({ name, words }));
}

/** The settings as they are used. The form keeps a choice that it does not show, in case the user goes back to it. */
export function settle(settings: Settings, frame: Frame): Settings {
  const { target, learner } = settings;
  if (!suits(settings, frame))
    throw new Error(`Choose the column ${settings.mode === "trees" ? "to predict" : "that holds the text"}.`);
  const other = (column?: string) => (column !== target && typeOf(frame, column) ? column : undefined);
  const [group, time] = [other(settings.group), other(settings.time)];
  const classes = holdsClasses(settings, frame);
  const outcomes = classes ? [...(twoOutcomes(frame, target)?.keys() ?? [])] : [];
  const stated = typeOf(frame, target) === "number" ? settings.task : "auto";
  return {
    ...settings,
    types: settings.types.filter(([column]) => typeOf(frame, column)),
    exclude: settings.exclude.filter(other),
    group,
    time,
    // Without a task, the package would take the groups as queries to rank within.
    task: group === undefined ? stated : classes ? "classification" : "regression",
    positive: outcomes.find(
      (label) => settings.positive !== undefined && String(label) === String(settings.positive),
    ),
    balanced: settings.balanced && classes && learner !== "gam",
    ...(learner === "gam" && { leaves: undefined, minLeafRows: undefined }),
    ...(learner === "forest" && { learningRate: undefined }),
    seeds: usableSeeds(settings.seeds),
  };
}
