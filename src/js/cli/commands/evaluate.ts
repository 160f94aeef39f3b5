import { evaluate, inferTopics, type TopicModel, type TreeModel } from "../../entries/index.js";
import { treeModelParts } from "../../model/trees/model.js";
import { ROW_OPTIONS } from "../../model/trees/options.js";
import { RUN_OPTIONS } from "../../runtime/options.js";
import { DocumentColumn } from "../documents.js";
import { ROLE_FLAGS } from "../flags/commands.js";
import { TEXT_COMMAND_OPTIONS } from "../flags/options.js";
import { type Arguments, pick, refuseGiven, type Values } from "../flags/parse.js";
import { readingOptions, readModelFile, readTableFile } from "../io/input.js";
import type { Terminal } from "../io/terminal.js";
import { about, noticesOf } from "../messages.js";
import { likeSchema, warningsFor } from "../model-columns.js";
import { count, figure } from "../report/format.js";
import { printResult, type Result } from "../report/result.js";
import { classLines, metricLines } from "../report/scores.js";

const TREE_FLAGS = { ...ROLE_FLAGS, ...ROW_OPTIONS };

async function scoreTrees(
  model: TreeModel,
  file: string,
  values: Values,
  terminal: Terminal,
): Promise<Result> {
  refuseGiven(values, TEXT_COMMAND_OPTIONS, "is for topic models");
  const frame = await readTableFile(file, { ...readingOptions(values), like: model }, terminal);
  const options = { ...pick(values, { ...TREE_FLAGS, ...RUN_OPTIONS }), onProgress: terminal.progress() };
  const { warnings, ...scores } = await about(file, () => evaluate(model, frame, options), frame);
  const roles = [values.target ?? model.target, values.weight, values.group];
  return {
    data: { rows: frame.length, ...scores },
    lines: [
      `Score on a file of ${count(frame.length, "row")}:`,
      ...metricLines(scores),
      ...(scores.classes ? ["", ...classLines(scores.classes)] : []),
    ],
    warnings: noticesOf([...warningsFor(treeModelParts(model).schema, frame, roles), ...warnings], frame),
  };
}

async function scoreTopics(
  model: TopicModel,
  file: string,
  values: Values,
  terminal: Terminal,
): Promise<Result> {
  refuseGiven(values, TREE_FLAGS, "is for tree models");
  const documents = new DocumentColumn(pick(values, TEXT_COMMAND_OPTIONS).column, model);
  const frame = await readTableFile(
    file,
    { ...readingOptions(values), like: likeSchema(documents.schema) },
    terminal,
  );
  const options = { ...pick(values, RUN_OPTIONS), onProgress: terminal.progress() };
  const { perplexity } = await about(file, () => inferTopics(model, documents.read(frame), options), frame);
  return {
    data: { rows: frame.length, metrics: { perplexity } },
    lines: [`Perplexity on a file of ${count(frame.length, "row")}: ${figure(perplexity)}. Lower is better.`],
    warnings: noticesOf(warningsFor(documents.schema, frame), frame),
  };
}

export async function runEvaluate(
  { operands: [modelFile, file], values }: Arguments,
  terminal: Terminal,
): Promise<void> {
  const model = await readModelFile(modelFile);
  const result = await (model.kind === "topics"
    ? scoreTopics(model, file, values, terminal)
    : scoreTrees(model, file, values, terminal));
  await printResult(result, values, terminal);
}
