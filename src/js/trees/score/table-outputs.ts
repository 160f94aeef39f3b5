// Makes each `output` of `predictTable` from the engine's passes over the table.

import type { Label } from "../../core/types.js";
import { createTreeModel, treeModelParts } from "../../model/trees/model.js";
import type { BatchOptions } from "../../model/trees/options.js";
import {
  batchBounds,
  needsLink,
  predictedClass,
  requireIntervals,
  shapeBatch,
} from "../../model/trees/outputs.js";
import type { TreeModel } from "../../model/trees/types.js";

export type Answer = "margins" | "predictions" | "contributions";

/** One pass over the table. One that only prepares for another has a progress `phase` of its own. */
export type Pass = (model: TreeModel, answer: Answer, phase?: string) => Promise<Float64Array>;

/** For each row, the factor by which its interval is widened. */
export async function intervalFactors(model: TreeModel, pass: Pass): Promise<Float64Array> {
  const { schema, intervals } = treeModelParts(model);
  const { trees } = requireIntervals(schema, intervals);
  return pass(await createTreeModel({ kind: "boosted", schema, trees }), "predictions", "sizing intervals");
}

/** The engine explains the second of two classes, where `explain` takes the positive or the predicted one. */
async function contributions(model: TreeModel, pass: Pass): Promise<Float64Array> {
  const { schema, outputs } = treeModelParts(model);
  const { classes, positive, columns } = schema;
  if (!classes || outputs > 1 || positive === 1) return pass(model, "contributions");
  const margins = positive === undefined && (await pass(model, "margins", "classifying"));
  const effects = await pass(model, "contributions");
  for (let at = 0; at < effects.length; at++) {
    const index = margins ? predictedClass(margins, Math.floor(at / columns.length), 1) : positive;
    if (index === 0) effects[at] = 0 - effects[at];
  }
  return effects;
}

export async function tableOutput(
  model: TreeModel,
  { output, ...rest }: Omit<BatchOptions, "output"> & { output?: BatchOptions["output"] | "contributions" },
  pass: Pass,
): Promise<Float64Array | Label[]> {
  const { schema, outputs, intervals } = treeModelParts(model);
  const options = { ...rest, output: output === "contributions" ? undefined : output };
  const linked = needsLink(schema, options);
  if (output === "contributions") return contributions(model, pass);
  const factors = output === "interval" && (await intervalFactors(model, pass));
  const values = await pass(model, linked ? "predictions" : "margins");
  if (factors) return batchBounds(requireIntervals(schema, intervals), values, factors, options.level);
  return shapeBatch(schema, values, outputs, options);
}
