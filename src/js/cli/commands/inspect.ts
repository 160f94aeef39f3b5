import type { TopicModel, TreeModel } from "../../entries/index.js";
import type { Arguments } from "../flags/parse.js";
import { readModelFile } from "../io/input.js";
import { printable, type Terminal } from "../io/terminal.js";
import { columnLines, describeTopics, describeTrees, topicLines, treeLines } from "../report/models.js";
import { printResult, type Result } from "../report/result.js";

function describe(model: TreeModel | TopicModel): Result {
  const bytes = model.save().length;
  if (model.kind === "topics") {
    const data = describeTopics(model, bytes);
    return { data, lines: topicLines(data) };
  }
  const data = describeTrees(model, bytes);
  return { data, lines: [...treeLines(data), "", ...columnLines(data)] };
}

export async function runInspect({ operands: [file], values }: Arguments, terminal: Terminal): Promise<void> {
  const model = await readModelFile(file);
  const { data, lines } = describe(model);
  if (model.metadata !== undefined) lines.push("", `Metadata: ${printable(JSON.stringify(model.metadata))}`);
  await printResult({ data, lines }, values, terminal);
}
