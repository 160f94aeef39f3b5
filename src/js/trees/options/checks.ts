// Options that must agree with each other, or with the data.

import { refuseOption, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import type { Task } from "../../core/types.js";
import { treeModelParts } from "../../model/trees/model.js";
import { refuseMisfit } from "../../schema/infer/selection.js";
import { featureCount, type Schema, totalFeatures } from "../../schema/schema.js";
import type { DataOptions } from "./data.js";
import { LEARNERS, type Learner, type TrainOptions } from "./learners.js";

const METRICS: Record<Task, string[]> = {
  regression: ["rmse", "mae", "r2"],
  classification: ["logloss", "accuracy", "auc", "averagePrecision", "precision", "recall", "f1"],
  ranking: ["ndcg@10"],
};
const LOSSES_WITH_METRIC = ["huber", "quantile", "poisson", "tweedie"];

export const taskOfLoss = (loss: string): Task =>
  loss === "log" ? "classification" : loss === "lambdarank" ? "ranking" : "regression";

/**
 * Gives the options the loss of `continueFrom`. The result is always a copy, since the caller may change
 * their object while the job waits.
 */
export function inheritLoss<T extends TrainOptions>(options: T): T {
  const model = options.continueFrom;
  if (!model) return { ...options };
  const { kind, loss, schema } = treeModelParts(model);
  if (kind !== "boosted") refuseMisfit(`it is a ${kind}, and only boosted trees can be continued`);
  if (loss === undefined) refuseMisfit("it was imported, and its objective is not one of our losses");
  if ((options.loss ?? loss) !== loss) refuseMisfit(`its loss is ${show(loss)}, not ${show(options.loss)}`);
  const inherited: T = { ...options, loss };
  for (const name of ["quantile", "tweediePower"] as const) {
    const before = schema[name];
    if (before === undefined) continue;
    if ((options[name] ?? before) !== before) refuseMisfit(`its ${name} is ${before}, not ${options[name]}`);
    inherited[name] = before;
  }
  return inherited;
}

/** The task that the options imply, if they imply one. */
export function impliedTask({ task, loss, group, continueFrom }: Partial<DataOptions> & TrainOptions) {
  const claims: [task: Task, claim: string, option: string][] = [];
  if (task) claims.push([task, `the task ${show(task)}`, "task"]);
  if (loss)
    claims.push([
      taskOfLoss(loss),
      continueFrom ? '"continueFrom"' : `the loss ${show(loss)}`,
      continueFrom ? "continueFrom" : "loss",
    ]);
  if (group !== undefined && claims.length === 0) claims.push(["ranking", 'the option "group"', "group"]);
  const [first] = claims;
  const other = claims.find(([claimed]) => claimed !== first[0]);
  if (other)
    refuseOption(
      other[2],
      `The options disagree: ${first[1]} is for ${first[0]}, but ${other[1]} is for ${other[0]}.`,
    );
  if (first?.[0] === "ranking" && group === undefined) {
    refuseOption("group", 'Ranking needs the option "group": the query that each row belongs to.');
  }
  return first?.[0] as Task | undefined;
}

/** Refuses options that contradict each other, whatever the data. */
export function checkCombination(options: TrainOptions): void {
  for (const [name, loss] of [
    ["quantile", "quantile"],
    ["tweediePower", "tweedie"],
  ] as const) {
    if (options[name] !== undefined && options.loss !== loss)
      refuseOption(name, `The option "${name}" needs loss: "${loss}".`);
  }
  if (options.smoothing && Object.keys(options.monotone ?? {}).length > 0) {
    refuseOption(
      "smoothing",
      'The options "monotone" and "smoothing" cannot be combined: smoothing would break the order.',
    );
  }
}

function checkMetric(task: Task, { metric, loss = "squared" }: TrainOptions): void {
  const known = LOSSES_WITH_METRIC.includes(loss) ? [...METRICS[task], loss] : METRICS[task];
  if (metric === undefined || known.includes(metric)) return;
  if (task === "ranking" && /^ndcg@[1-9]\d{0,5}$/.test(metric)) return;
  const choices = task === "ranking" ? 'as in "ndcg@10"' : `one of ${known.map(show).join(", ")}`;
  refuseOption("metric", `The metric ${show(metric)} is not for this ${task}: it must be ${choices}.`);
}

export function checkTask(learner: Learner, task: Task, options: TrainOptions): void {
  const needs = (option: string, wanted: Task, name = `The option "${option}"`): void => {
    if (task !== wanted) refuseOption(option, `${name} is for ${wanted}, but the task is ${task}.`);
  };
  if (task === "ranking" && learner !== "boosted") {
    refuseOption(
      "task",
      `${LEARNERS[learner].name} cannot rank. To keep each "group" together, set "task" to "regression" or "classification". To rank, use trainBoostedTrees.`,
    );
  }
  if (options.loss) needs("loss", taskOfLoss(options.loss), `The loss ${show(options.loss)}`);
  if (options.classWeight) needs("classWeight", "classification");
  if (options.querySampling !== undefined) needs("querySampling", "ranking");
  checkMetric(task, options);
}

/** The monotone constraint of each feature (1, 0 or -1), or undefined if there is none. */
export function directions(
  { columns, classes = [], positive }: Schema,
  monotone: TrainOptions["monotone"] = {},
) {
  const wanted = new Map(Object.entries(monotone));
  if (wanted.size === 0) return undefined;
  if (classes.length > 2)
    refuseOption("monotone", 'The option "monotone" has no meaning with more than two classes.');
  const signs = new Int8Array(totalFeatures(columns));
  let first = 0;
  for (const column of columns) {
    const { name, type } = column;
    if (wanted.has(name) && (type === "category" || type === "text")) {
      refuseOption(
        "monotone",
        `The option "monotone" is for numbers and dates, but ${show(name)} has the type ${show(type)}.`,
        name,
      );
    }
    // The margin is the second class's, and the constraint is about the positive one.
    signs[first] = (wanted.get(name) ?? 0) * (positive === 0 ? -1 : 1);
    wanted.delete(name);
    first += featureCount(column);
  }
  for (const name of wanted.keys()) {
    const hint = suggestion(
      name,
      columns.slice(0, 2000).map((column) => column.name),
    );
    refuseOption(
      "monotone",
      `The option "monotone" names ${show(name)}, which is not a feature.${hint}`,
      name,
    );
  }
  return signs;
}

const startsWith = <T>(list: readonly T[] = [], start: readonly T[] = []): boolean =>
  start.every((item, index) => index < list.length && String(item) === String(list[index]));

const listClasses = ({ classes }: Schema): string => classes?.slice(0, 10).map(show).join(", ") ?? "none";

/** Refuses data with other classes than the model that is to be continued. `found` says what it has. */
export function refuseClasses(warmStart: Schema, found: string, target?: string): never {
  const advice = 'To add a class, leave out "continueFrom" and train on the old and new rows together';
  return refuseMisfit(`its classes are ${listClasses(warmStart)}, and ${found}. ${advice}`, target);
}

/** Refuses `next` unless trees that were trained on `warmStart` would read its features in the same way. */
export function checkContinuation(warmStart: Schema, next: Schema): void {
  if (warmStart.classes?.length !== next.classes?.length || !startsWith(next.classes, warmStart.classes)) {
    refuseClasses(warmStart, `the data's are ${listClasses(next)}`, next.target);
  }
  const extra = next.columns[warmStart.columns.length];
  if (extra) refuseMisfit(`it has no feature ${show(extra.name)}; exclude that column`, extra.name);
  warmStart.columns.forEach((column, index) => {
    const { name, type, categories } = column;
    const other = next.columns[index];
    if (other?.name !== name || other.type !== type) {
      refuseMisfit(`the data has no ${type} ${show(name)} as feature ${index}`, name);
    }
    const sameWords =
      featureCount(column) === featureCount(other) &&
      JSON.stringify(column.tokenizer) === JSON.stringify(other.tokenizer) &&
      (column.vocabulary ?? []).every((word, at) => !word || word === other.vocabulary?.[at]);
    if (!sameWords || !startsWith(other.categories, categories)) {
      refuseMisfit(`the dataset codes ${show(name)} differently; pass the table itself`, name);
    }
  });
}
