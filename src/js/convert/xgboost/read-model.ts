// XGBoost's model document, the same in JSON and UBJSON.

import { show } from "../../core/errors.js";
import { isRecord } from "../../core/options.js";
import { Curve, type PlainTree } from "../../model/trees/section/layout.js";
import type { SchemaColumn } from "../../schema/schema.js";
import {
  checkModelSize,
  checkNames,
  type ForeignModel,
  type Objective,
  taskParts,
} from "../common/foreign.js";
import { count, malformed, unsupported } from "../common/refusals.js";
import { interceptMargins, LOG_OF_ZERO } from "./intercept.js";
import { readLabels } from "./labels.js";
import { field, numbers, readXgboostTree } from "./read-tree.js";

type Json = Record<string, unknown>;

const regression = (curve: number, loss?: string): Objective => ({ task: "regression", curve, loss });
const classifier = (curve: number, loss?: string): Objective => ({ task: "classification", curve, loss });
const RANKER: Objective = { task: "ranking", curve: Curve.identity, loss: "lambdarank" };

const OBJECTIVES = new Map<unknown, Objective>([
  ["reg:squarederror", regression(Curve.identity, "squared")],
  ["reg:linear", regression(Curve.identity, "squared")],
  ["reg:absoluteerror", regression(Curve.identity, "absolute")],
  ["reg:quantileerror", regression(Curve.identity, "quantile")],
  ["reg:expectileerror", regression(Curve.identity)],
  ["reg:squaredlogerror", regression(Curve.identity)],
  ["reg:pseudohubererror", regression(Curve.identity)],
  ["reg:logistic", regression(Curve.logistic)],
  ["reg:gamma", regression(Curve.exp)],
  ["reg:tweedie", regression(Curve.exp, "tweedie")],
  ["count:poisson", regression(Curve.exp, "poisson")],
  ["survival:cox", regression(Curve.exp)],
  ["survival:aft", regression(Curve.exp)],
  ["binary:logitraw", regression(Curve.identity)],
  ["binary:logistic", classifier(Curve.logistic, "log")],
  ["binary:hinge", classifier(Curve.step)],
  ["multi:softprob", classifier(Curve.softmax, "log")],
  ["multi:softmax", classifier(Curve.softmax, "log")],
  ["rank:ndcg", RANKER],
  ["rank:map", { ...RANKER, loss: undefined }],
  ["rank:pairwise", { ...RANKER, loss: undefined }],
]);

/** Reads numbers that are written as `"5E-1"` or `"[5E-1,2E0]"`. */
const parseList = (text: unknown): number[] =>
  (typeof text === "string" ? text : "")
    .replace(/[[\]()]/g, "")
    .split(",")
    .map((item) => Number(item || Number.NaN));

function isFromVersion({ version }: Json, wantedMajor: number, wantedMinor: number): boolean {
  const [major, minor] = Array.isArray(version) ? version.map(Number) : [];
  return major > wantedMajor || (major === wantedMajor && minor >= wantedMinor);
}

function baseMargins(document: Json, text: unknown, curve: number, outputs: number): number[] {
  const listed = parseList(text);
  const scores = listed.length === 1 ? new Array(outputs).fill(listed[0]) : listed;
  const margins = interceptMargins(scores, curve, isFromVersion(document, 3, 2));
  const isSound = margins.length === outputs && margins.every(Number.isFinite);
  return isSound ? margins : malformed(`its base_score is ${show(text)}`);
}

/** XGBoost keeps several quantiles or expectiles from crossing. */
function curveOf(document: Json, name: unknown, { curve }: Objective, outputs: number): number {
  if (outputs > 1 && name === "reg:expectileerror") return Curve.softplusGaps;
  return outputs > 1 && name === "reg:quantileerror" && isFromVersion(document, 3, 4) ? Curve.sorted : curve;
}

function readColumns(document: Json, model: Json, features: number, trees: PlainTree[]): SchemaColumn[] {
  const learner = field(document, "learner");
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const [names, types] = [listOf(learner.feature_names), listOf(learner.feature_types)];
  if (names.length > 0) checkNames(names, features);
  // Older versions measure pandas' labels in characters, and so save any outside ASCII cut in the wrong places.
  const countsBytes = isFromVersion(document, 3, 4);
  const encodings = listOf(isRecord(model.cats) && model.cats.enc);
  const splitBySet = new Set(
    trees.flatMap(({ splits }) => splits.map(({ test }) => test.codes && test.feature)),
  );
  return Array.from({ length: features }, (_, feature) => {
    const name = (names[feature] as string | undefined) ?? `f${feature}`;
    const categories = readLabels(encodings[feature], countsBytes);
    if (categories?.length) return { name, type: "category", categories };
    return { name, type: types[feature] === "c" || splitBySet.has(feature) ? "category" : "number" };
  });
}

/** Where each round's trees end. Files before 2.0 leave that to be worked out. */
function roundEnds(model: Json, trees: number, outputs: number): number[] {
  if (model.iteration_indptr !== undefined) return numbers(model, "iteration_indptr").slice(1);
  const size =
    outputs * count(field(model, "gbtree_model_param").num_parallel_tree ?? 1, "num_parallel_tree", 1);
  return Array.from({ length: Math.ceil(trees / size) }, (_, round) => Math.min(trees, (round + 1) * size));
}

function readTrees(learner: Json, model: Json, outputs: number, best: boolean) {
  const trees = Array.isArray(model.trees) ? model.trees : malformed("it has no trees");
  const outputOfTree = numbers(model, "tree_info", trees.length).map((output) => count(output, "tree_info"));
  const dart = [field(learner, "gradient_booster"), model].find((holder) => holder.weight_drop !== undefined);
  const weights = dart && numbers(dart, "weight_drop", trees.length);
  const ends = roundEnds(model, trees.length, outputs);
  const round = best && isRecord(learner.attributes) ? learner.attributes.best_iteration : undefined;
  const kept = round === undefined ? trees.length : (ends[count(round, "best_iteration")] ?? trees.length);
  return {
    isForest: ends.length === 1 && trees.length > outputs,
    trees: trees
      .slice(0, count(kept, "iteration_indptr"))
      .flatMap((tree, i) => readXgboostTree(tree, outputOfTree[i], outputs, Math.fround(weights?.[i] ?? 1))),
  };
}

function lossParameters(objective: Json, loss?: string): { quantile?: number; tweediePower?: number } {
  const parameter = (group: string, name: string): number => parseList(field(objective, group)[name])[0];
  // The file holds a float32, written out in full by some versions.
  const tidy = (value: number): number => Number(value.toPrecision(7));
  if (loss === "quantile") return { quantile: tidy(parameter("quantile_loss_param", "quantile_alpha")) };
  if (loss !== "tweedie") return {};
  return { tweediePower: tidy(parameter("tweedie_regression_param", "tweedie_variance_power")) };
}

export function readXgboost(document: Json, best: boolean): ForeignModel {
  const learner = field(document, "learner");
  const booster = field(learner, "gradient_booster");
  if (booster.name !== "gbtree" && booster.name !== "dart") {
    unsupported(`XGBoost's booster ${show(booster.name)}`, 'Only "gbtree" and "dart" make trees.');
  }
  const model = field(booster.name === "dart" ? field(booster, "gbtree") : booster, "model");
  const settings = field(learner, "objective");
  const objective =
    OBJECTIVES.get(settings.name) ??
    unsupported(
      `XGBoost's objective ${show(settings.name)}`,
      "How it turns margins into predictions is unknown.",
    );
  const parameters = field(learner, "learner_model_param");
  const features = count(parameters.num_feature, "num_feature");
  const targets = count(parameters.num_target ?? 1, "num_target");
  const outputs = Math.max(1, count(parameters.num_class ?? 0, "num_class"), targets);
  checkModelSize(features, outputs);

  const curve = curveOf(document, settings.name, objective, outputs);
  const base = baseMargins(document, parameters.base_score, curve, outputs);
  // Several targets are several predictions, even where each is a probability.
  const several = outputs > 1 && curve !== Curve.softmax;
  const task = several ? "regression" : objective.task;
  // No added tree could move a prediction of exactly 0.
  const isStuck = curve === Curve.exp && base[0] === LOG_OF_ZERO;
  const loss = several || isStuck || (curve === Curve.softmax && outputs < 3) ? undefined : objective.loss;
  const { trees, isForest } = readTrees(learner, model, outputs, best);
  const columns = readColumns(document, model, features, trees);
  return {
    kind: isForest ? "forest" : "boosted",
    loss,
    schema: { columns, ...taskParts(task, outputs), ...lossParameters(settings, loss), imported: "xgboost" },
    section: { features, curve, factor: 1, base, trees },
  };
}
