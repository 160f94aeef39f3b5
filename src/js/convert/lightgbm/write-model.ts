import { CoppiceError, show } from "../../core/errors.js";
import { MAX_IMPORT_BYTES } from "../../core/limits.js";
import type { TreeHead } from "../../model/trees/head.js";
import { treeModelParts } from "../../model/trees/model.js";
import { Curve, type PlainTree, type TreeSection } from "../../model/trees/section/layout.js";
import { readSection } from "../../model/trees/section/read.js";
import type { TreeModel } from "../../model/trees/types.js";
import type { SchemaColumn } from "../../schema/schema.js";
import { OBJECTIVES } from "./format.js";
import { aliasesOf, writeLabels } from "./labels.js";
import { cannotExport, writeTree } from "./write-tree.js";

/** About how many characters a tree of one leaf takes. */
const LEAST_TREE_LENGTH = 200;

/** The `objective` line. `sigmoid` is the factor before a logistic link. */
function objectiveOf({ loss, schema }: TreeHead, { curve, base }: TreeSection, sigmoid: number): string {
  const outputs = base.length;
  if (curve === Curve.softmax) return `multiclass num_class:${outputs}`;
  if (curve === Curve.logistic) {
    return outputs > 1
      ? `multiclassova num_class:${outputs} sigmoid:${sigmoid}`
      : `binary sigmoid:${sigmoid}`;
  }
  if (curve === Curve.step) cannotExport("a hinge classifier");
  if (outputs > 1)
    return curve === Curve.identity ? "custom" : cannotExport("several outputs with this link");
  if (curve === Curve.signedSquare) return "regression sqrt";
  const fitting = [...OBJECTIVES].filter(([, one]) => one.curve === curve && one.task === schema.task);
  return ((loss && fitting.find(([, one]) => one.loss === loss)) ||
    fitting[0] ||
    cannotExport("this link"))[0];
}

/** Names are separated by spaces, so those inside become `_`, as in LightGBM itself. */
function featureNames(columns: SchemaColumn[]): string[] {
  const taken = new Set<string>();
  if (columns.length === 0) cannotExport("a model with no features");
  return columns.map(({ name, type }) => {
    if (type !== "number" && type !== "category") {
      const instead = { text: "word counts", date: "its time and calendar parts", time: "its seconds" }[type];
      cannotExport(`the ${type} column ${show(name)}. Exclude it, or train on ${instead} as numbers`, name);
    }
    const written = name.replace(/[\s\p{Cc}]/gu, "_") || "_";
    if (taken.has(written))
      cannotExport(`the name ${show(name)}, since another also becomes ${show(written)}`, name);
    taken.add(written);
    return written;
  });
}

/** LightGBM lists each feature's codes or its range in training. The range of the thresholds stands in. */
function featureInfos(columns: SchemaColumn[], trees: PlainTree[]): string[] {
  const spans: [number, number][] = [];
  for (const { test } of trees.flatMap(({ splits }) => splits)) {
    const at = Number.isFinite(test.threshold) ? test.threshold : 0;
    const [low, high] = spans[test.feature] ?? [at, at];
    spans[test.feature] = [Math.min(low, at), Math.max(high, at)];
  }
  return columns.map(({ type, categories = [] }, feature) => {
    if (type === "category") return [-1, ...categories.keys()].join(":");
    return spans[feature] ? `[${spans[feature].join(":")}]` : "none";
  });
}

/** LightGBM needs a tree for each output in every round, so gaps are filled with a tree that adds 0. */
function inRounds(trees: PlainTree[], outputs: number): PlainTree[] {
  const byOutput = Array.from({ length: outputs }, (): PlainTree[] => []);
  for (const tree of trees) byOutput[tree.output].push(tree);
  const rounds = byOutput.reduce((most, own) => Math.max(most, own.length), 1);
  checkLength(rounds * outputs * LEAST_TREE_LENGTH);
  return Array.from({ length: rounds * outputs }, (_, index) => {
    const output = index % outputs;
    return (
      byOutput[output][(index - output) / outputs] ?? { output, splits: [], leaves: [{ value: 0, cover: 1 }] }
    );
  });
}

function checkLength(length: number): void {
  if (length <= MAX_IMPORT_BYTES) return;
  throw new CoppiceError(
    "LIMIT_EXCEEDED",
    `As LightGBM text the model would exceed ${MAX_IMPORT_BYTES} bytes.`,
  );
}

/** The model as LightGBM text. Date, time and text columns cannot be exported. */
export async function exportLightGbm(model: TreeModel): Promise<string> {
  const parts = treeModelParts(model);
  const { columns, quantile, tweediePower } = parts.schema;
  const names = featureNames(columns);
  const section = readSection(parts.trees);
  const { base, curve, factor } = section;
  const trees = inRounds([...section.trees], base.length);
  const averaged = parts.kind === "forest" && parts.schema.imported === "lightgbm";
  const sigmoid = Number((averaged ? (factor * trees.length) / base.length : factor).toPrecision(15));
  if (sigmoid !== 1 && curve !== Curve.logistic) cannotExport("this link");
  const objective = objectiveOf(parts, section, sigmoid);

  const aliases = columns.map(({ categories }) => aliasesOf(categories).length);
  let length = 0;
  const blocks = trees.map((tree, index) => {
    // LightGBM has no base margin, so the first tree of each output carries it.
    const block = `Tree=${index}\n${writeTree(tree, base[index] ?? 0, parts.schema, aliases)}\n`;
    length += block.length;
    checkLength(length);
    return block;
  });
  const labels = columns.filter(({ type }) => type === "category").map(({ categories }) => categories);
  return [
    "tree",
    "version=v4",
    `num_class=${base.length}`,
    `num_tree_per_iteration=${base.length}`,
    "label_index=0",
    `max_feature_idx=${columns.length - 1}`,
    ...(objective === "custom" ? [] : [`objective=${objective}`]),
    ...(averaged ? ["average_output"] : []),
    `feature_names=${names.join(" ")}`,
    `feature_infos=${featureInfos(columns, trees).join(" ")}\n`,
    blocks.join("\n"),
    "end of trees\n",
    "parameters:",
    `[objective: ${objective.split(" ")[0]}]`,
    `[num_class: ${base.length}]`,
    ...(quantile === undefined ? [] : [`[alpha: ${Number(quantile)}]`]),
    ...(tweediePower === undefined ? [] : [`[tweedie_variance_power: ${Number(tweediePower)}]`]),
    "\nend of parameters\n",
    `pandas_categorical:${labels.every((levels) => levels !== undefined) ? `[${labels.map(writeLabels)}]` : null}\n`,
  ].join("\n");
}
