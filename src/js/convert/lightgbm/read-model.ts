// LightGBM's text model: a header, the trees, the training parameters and pandas' category labels.

import { show } from "../../core/errors.js";
import type { Label } from "../../core/types.js";
import { Curve, type PlainTree } from "../../model/trees/section/layout.js";
import type { SchemaColumn } from "../../schema/schema.js";
import { checkModelSize, checkNames, type ForeignModel, taskParts } from "../common/foreign.js";
import { parsePythonJson } from "../common/json.js";
import { count, cutOff, malformed, unsupported } from "../common/refusals.js";
import { OBJECTIVES } from "./format.js";
import { withoutAliases } from "./labels.js";
import { type Fields, readLightGbmTree } from "./read-tree.js";

/** `blocks` are the header and then each tree. `tail` is the lines after the last tree. */
function splitBlocks(text: string): { blocks: Fields[]; tail: string[] } {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const end = lines.indexOf("end of trees");
  const tail = lines.slice(end + 1);
  if (end < 0 || (tail.includes("parameters:") && !tail.includes("end of parameters"))) cutOff();
  const blocks: Fields[] = [new Map()];
  for (const line of lines.slice(0, end)) {
    const equals = line.includes("=") ? line.indexOf("=") : line.length;
    if (line.startsWith("Tree=")) blocks.push(new Map());
    else blocks[blocks.length - 1].set(line.slice(0, equals), line.slice(equals + 1).trim());
  }
  return { blocks, tail };
}

const after = (lines: string[], prefix: string): string | undefined =>
  lines.findLast((line) => line.startsWith(prefix))?.slice(prefix.length);

const parameter = (tail: string[], name: string): string | undefined =>
  after(tail, `[${name}: `)?.slice(0, -1);

/** Gives the labels of each column that had pandas' category type. The file does not say which those were. */
function readLabelLists(tail: string[], needed: boolean): Label[][] {
  const text = after(tail, "pandas_categorical:");
  // The labels come last, so a file that stops before its parameters may have lost them.
  const last = tail.findLast((line) => line !== "");
  if (text === undefined && needed && last !== "end of parameters") cutOff();
  let lists: unknown;
  try {
    lists = parsePythonJson(text ?? "null") ?? [];
  } catch {
    cutOff();
  }
  const isLabel = (label: unknown): boolean => typeof label !== "object";
  if (Array.isArray(lists) && lists.every((list) => Array.isArray(list) && list.every(isLabel)))
    return lists.map(withoutAliases);
  return malformed("its pandas_categorical is not lists of labels");
}

/**
 * Whether the lists of labels belong to the categorical features, in order. They may not, since an ordered pandas
 * category has a list but is a number, and an integer in `categorical_feature` has none.
 */
function ownLabels(categoryFeatures: number[], lists: Label[][], ranges: string[]): boolean {
  const numberMaxima = new Set(ranges.map((range) => Number(range.match(/^\[\d+:(\d+)\]$/)?.[1])));
  const fits = (feature: number, i: number): boolean => {
    const codes = (ranges[feature] ?? "").split(":").map(Number).filter(Number.isFinite);
    const largest = codes.reduce((most, code) => Math.max(most, code), -1);
    const last = lists[i].length - 1;
    // A feature may lack a rare last label, but then no number may run up to just that code.
    return largest < 0 || largest === last || (largest < last && !numberMaxima.has(last));
  };
  return lists.length === categoryFeatures.length && categoryFeatures.every(fits);
}

function readColumns(
  header: Fields,
  tail: string[],
  features: number,
  trees: PlainTree[],
  hadMissing: Set<number>,
) {
  const names = (header.get("feature_names") ?? "").split(" ");
  checkNames(names, features);
  const ranges = (header.get("feature_infos") ?? "").split(" ");
  const categorical = new Set(
    (
      parameter(tail, "categorical_feature")
        ?.match(/^[\d,]+$/)?.[0]
        .split(",") ?? []
    ).map(Number),
  );
  for (const { splits } of trees)
    for (const { test } of splits) if (test.codes) categorical.add(test.feature);
  const columns = names.map((name, feature): SchemaColumn => {
    // A number's entry in `feature_infos` is "[low:high]" or "none", and a category's is a list of codes.
    if (categorical.has(feature) || /^-?\d/.test(ranges[feature] ?? "")) return { name, type: "category" };
    return hadMissing.has(feature) ? { name, type: "number", optional: true } : { name, type: "number" };
  });

  const categoryFeatures = [...columns.keys()].filter((feature) => columns[feature].type === "category");
  const lists = readLabelLists(tail, categoryFeatures.length > 0);
  if (ownLabels(categoryFeatures, lists, ranges)) {
    for (const [i, feature] of categoryFeatures.entries()) columns[feature].categories = lists[i];
  } else if (lists.some((labels) => labels.some((label) => Number.isFinite(Number(label))))) {
    // Without their labels the columns take codes. A label that is text would then be refused when
    // predicting, but one that is a number would be mistaken for a code.
    unsupported(
      "a LightGBM model whose numeric category labels cannot be matched to its columns",
      "Train with categorical_feature naming exactly the columns of pandas' category type.",
    );
  }
  return columns;
}

/** The loss with its parameter. If the file lacks the parameter, training cannot be continued. */
function lossParts(loss: string | undefined, tail: string[]) {
  if (loss !== "quantile" && loss !== "tweedie") return { loss, parameters: {} };
  const value = Number(parameter(tail, loss === "quantile" ? "alpha" : "tweedie_variance_power"));
  if (!(value > 0)) return { loss: undefined, parameters: {} };
  return { loss, parameters: { [loss === "quantile" ? "quantile" : "tweediePower"]: value } };
}

export function readLightGbm(text: string): ForeignModel {
  const { blocks, tail } = splitBlocks(text);
  const [header] = blocks;
  const features = count(header.get("max_feature_idx"), "max_feature_idx") + 1;
  const outputs = count(header.get("num_tree_per_iteration") ?? header.get("num_class"), "num_class", 1);
  checkModelSize(features, outputs);
  const rounds = (blocks.length - 1) / outputs;
  const listed = header.get("tree_sizes")?.match(/\d+/g)?.length ?? blocks.length - 1;
  if (!Number.isInteger(rounds) || listed !== blocks.length - 1) malformed("some of its trees are missing");

  const [name, ...flags] = (header.get("objective") || "custom").split(/\s+/);
  const objective =
    OBJECTIVES.get(name) ??
    unsupported(`LightGBM's objective ${show(name)}`, "How it turns margins into predictions is unknown.");
  const curve =
    flags.includes("sqrt") && objective.curve === Curve.identity ? Curve.signedSquare : objective.curve;
  const averaged = header.has("average_output");
  const factor = Number(after(flags, "sigmoid:") ?? 1) / (averaged ? Math.max(rounds, 1) : 1);
  if (!(factor > 0)) malformed("its sigmoid is not a positive number");
  const matchesOurLoss =
    factor === 1 && curve === objective.curve && (curve === Curve.softmax ? outputs > 2 : outputs === 1);
  const { loss, parameters } = lossParts(matchesOurLoss ? objective.loss : undefined, tail);

  const hadMissing = new Set<number>();
  const trees = blocks.slice(1).map((fields, i) => readLightGbmTree(fields, i % outputs, hadMissing));
  const columns = readColumns(header, tail, features, trees, hadMissing);
  return {
    kind: averaged ? "forest" : "boosted",
    loss,
    schema: { columns, ...taskParts(objective.task, outputs), ...parameters, imported: "lightgbm" },
    section: { features, curve, factor, base: new Array(outputs).fill(0), trees },
  };
}
