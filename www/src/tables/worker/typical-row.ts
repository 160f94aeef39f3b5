// Rows are never stored. So the example for a model without its data is read off the model's own splits.

import type { TreeModel, TreeSplit } from "coppice/predict";
import { clockText, isoDate } from "../../format.js";
import type { PlainRow } from "../rows.js";

const MOST_SPLITS = 50_000;
const WORDS = 5;
const DAY_MS = 86_400_000;

/** The number with the fewest digits above `low`, up to `high`. */
function roundest(low: number, high: number): number {
  for (let power = Math.ceil(Math.log10(Math.max(-low, high))); ; power--) {
    const value = Number(`${Math.floor(high / 10 ** power)}e${power}`);
    if (value > low || !(10 ** power > (high - low) / 10)) return value + 0;
  }
}

/** A round value just above the middle threshold. Training had a value between any two thresholds. */
function middleValue(splits: TreeSplit[]): number {
  const thresholds = splits.flatMap(({ threshold }) => threshold ?? []).filter((at) => Math.abs(at) < 1e21);
  const sorted = [...new Set(thresholds)].sort((a, b) => a - b);
  if (sorted.length === 0) return 0;
  const at = (sorted.length - 1) >> 1;
  return roundest(sorted[at], sorted[at + 1] ?? sorted[at] + 1);
}

export function typicalRow(model: TreeModel): PlainRow {
  const byColumn = new Map(model.features.map(({ name }): [string, TreeSplit[]] => [name, []]));
  for (let index = 0, seen = 0; index < model.treeCount && seen < MOST_SPLITS; index++) {
    for (const node of model.tree(index).nodes) {
      if (!("feature" in node)) continue;
      byColumn.get(node.feature)?.push(node);
      seen++;
    }
  }
  const cellOf = ({ name, type, categories }: TreeModel["features"][number]) => {
    const splits = byColumn.get(name) ?? [];
    if (categories) return categories[0] ?? null;
    if (type === "time") return clockText(middleValue(splits));
    if (type === "number") return middleValue(splits);
    if (type === "text") {
      const words = new Set(splits.flatMap(({ word }) => word || []));
      return [...words].slice(0, WORDS).join(" ") || "Your text here";
    }
    const time = middleValue(splits.filter(({ part }) => part === "time")) || Date.now();
    return isoDate(new Date(Math.floor(time / DAY_MS) * DAY_MS));
  };
  return Object.fromEntries(model.features.map((feature) => [feature.name, cellOf(feature)]));
}
