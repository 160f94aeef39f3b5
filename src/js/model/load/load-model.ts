import { CoppiceError } from "../../core/errors.js";
import { checkOptions, type OptionsOf, oneOf, option } from "../../core/options.js";
import { describeWrongFile, opening } from "../../core/sniff.js";
import { readSource } from "../../core/source.js";
import type { Label, Source, Task } from "../../core/types.js";
import { checkFile, readFile } from "../file.js";
import { loadPredictor } from "../predictor.js";
import { openTopicModel } from "../topics/model.js";
import type { TopicModel } from "../topics/types.js";
import { openTreeModel, treeModelParts } from "../trees/model.js";
import type { TreeModel } from "../trees/types.js";

export const LOAD_OPTIONS = {
  /** Refuses a model of the other kind, and so tells TypeScript which this is. */
  expect: option(oneOf("trees", "topics")),
  /** Refuses any model but trees for this task, and so tells TypeScript what `predict` gives. */
  task: option(oneOf("regression", "classification", "ranking")),
};

export interface LoadOptions extends OptionsOf<typeof LOAD_OPTIONS> {}

function describeForeign(start: string): string | undefined {
  if (/^COPPICE.{9}DHED/s.test(start)) return "is a dataset: open it with loadDataset";
  if (!/^\s*(\{|tree\s)/.test(start)) return describeWrongFile(start);
  return 'is not a coppice model: if it is from XGBoost or LightGBM, use importModel from "coppice/interop"';
}

function checkTask(model: TreeModel, task: Task): void {
  checkFile(model.task === task, `its task is ${model.task}, where ${task} was expected`);
  const { outputs } = treeModelParts(model);
  checkFile(
    task === "classification" || outputs === 1,
    `it predicts ${outputs} numbers for a row, where the option "task" expects one`,
  );
}

/** Opens the bytes of `model.save()`. Every method of the result is synchronous. */
export function loadModel(
  source: Source,
  options: { expect?: "trees"; task: "regression" | "ranking" },
): Promise<TreeModel<number, Float64Array>>;
export function loadModel(
  source: Source,
  options: { expect?: "trees"; task: "classification" },
): Promise<TreeModel<Label, Label[]>>;
export function loadModel(
  source: Source,
  options: { expect: "trees"; task?: Task } | { expect?: "trees"; task: Task },
): Promise<TreeModel>;
export function loadModel(source: Source, options: { expect: "topics" }): Promise<TopicModel>;
export function loadModel(source: Source, options?: LoadOptions): Promise<TreeModel | TopicModel>;
export async function loadModel(source: Source, options?: LoadOptions): Promise<TreeModel | TopicModel> {
  checkOptions("loadModel", options, LOAD_OPTIONS);
  const { task, expect = task && "trees" } = options ?? {};
  if (task && expect === "topics") {
    throw new CoppiceError("INVALID_OPTION", 'A topic model has no "task".', { option: "task" });
  }
  const [bytes] = await Promise.all([readSource(source, "INVALID_MODEL"), loadPredictor()]);
  const foreign = describeForeign(opening(bytes));
  if (foreign) throw new CoppiceError("INVALID_MODEL", `The file ${foreign}.`);
  const file = readFile(bytes);
  checkFile(!expect || file.kind === expect, `it holds ${file.kind}, where ${expect} were expected`);
  if (file.kind === "topics") return openTopicModel(file);
  const model = openTreeModel(file);
  if (task) checkTask(model, task);
  return model;
}
