// The model in `continueFrom`, as training needs it.

import { show } from "../../core/errors.js";
import { MAX_CATEGORIES } from "../../core/limits.js";
import type { TableView } from "../../frame/view.js";
import { locateFeatures } from "../../model/trees/features.js";
import { treeModelParts } from "../../model/trees/model.js";
import { readSection } from "../../model/trees/section/read.js";
import type { TreeModel } from "../../model/trees/types.js";
import { refuseMisfit } from "../../schema/infer/selection.js";
import { importedKey } from "../../schema/read/names.js";
import type { Schema, SchemaColumn } from "../../schema/schema.js";

/** For each feature, one more than the largest category code that a split names. */
function codeCounts(trees: Uint8Array): number[] {
  const counts: number[] = [];
  for (const { splits } of readSection(trees).trees) {
    for (const { feature, codes } of splits.map(({ test }) => test)) {
      if (codes) counts[feature] = Math.max(counts[feature] ?? 0, (codes.at(-1) ?? 0) + 1);
    }
  }
  return counts;
}

/** Gives the schema and trees to start from. An imported schema is restated so that it reads `view` alike. */
export function warmStartParts(
  model: TreeModel,
  view: Pick<TableView, "named" | "names" | "matrix">,
): { schema: Schema; trees: Uint8Array } {
  const { schema, trees } = treeModelParts(model);
  const { imported, ...ours } = schema;
  if (!imported) return { schema, trees };
  if (imported === "xgboost" && view.matrix?.format === "csr") {
    refuseMisfit("XGBoost takes an absent entry as missing, and training takes it as 0. Pass a dense table");
  }
  const counts = codeCounts(trees);
  const present = new Set(view.names);
  const columns = schema.columns.map((column, index): SchemaColumn => {
    const byPlace = !view.named && column.name === `Column_${index}` ? `f${index}` : undefined;
    const name = present.has(column.name)
      ? column.name
      : (byPlace ?? importedKey(view.names, column.name, schema) ?? column.name);
    if (column.type !== "category") return { ...column, name };
    const levels = column.categories?.length ?? counts[index] ?? 0;
    if (levels > MAX_CATEGORIES) refuseMisfit(`${show(name)} has over ${MAX_CATEGORIES} codes`, name);
    // Levels that are text are given by code in a matrix, and levels that are numbers by value.
    return { ...column, name, categories: column.categories?.map(String) ?? [...new Array(levels).keys()] };
  });
  return { schema: { ...ours, columns }, trees };
}

/** Refuses labels in a column that an imported model takes as codes, since its trees know none of them. */
export function checkCodes(model: TreeModel, next: Schema): void {
  treeModelParts(model).schema.columns.forEach(({ name, type, categories }, index) => {
    const label = next.columns[index].categories?.find((level) => !Number.isInteger(Number(level)));
    if (type === "category" && !categories && label !== undefined) {
      refuseMisfit(`it takes ${show(name)} as codes, but the table has ${show(label)}`, name);
    }
  });
}

/** Refuses a model whose own splits break `monotone`, since added trees could not make up for that. */
export function checkMonotone(model: TreeModel, { columns }: Schema, signs: Int8Array): void {
  const { columnOf, partOf } = locateFeatures(columns);
  for (const { splits, leaves } of readSection(treeModelParts(model).trees).trees) {
    // For each split, the least and the greatest leaf below it.
    const ranges: number[][] = [];
    const rangeOf = (child: number) => ranges[child] ?? [leaves[~child].value, leaves[~child].value];
    for (let at = splits.length - 1; at >= 0; at--) {
      const { test, left, right } = splits[at];
      const [low, high] = (signs[test.feature] < 0 ? [right, left] : [left, right]).map(rangeOf);
      ranges[at] = [Math.min(low[0], high[0]), Math.max(low[1], high[1])];
      const { name } = columns[columnOf[test.feature]];
      const first = test.feature - partOf[test.feature];
      // The later features of a date are its calendar parts, which repeat and so have no order.
      // A split at infinity only parts the missing values from the rest, and they have no order either.
      const isOutOfOrder = low[1] > high[0] && test.threshold < Number.POSITIVE_INFINITY;
      if (signs[first] && (first !== test.feature || isOutOfOrder))
        refuseMisfit(`it was not trained with the same "monotone" for ${show(name)}`, name);
    }
  }
}
