import { show } from "../../core/errors.js";
import { trainTopics } from "../../entries/index.js";
import { RUN_OPTIONS } from "../../runtime/options.js";
import { TEXT_OPTIONS } from "../../text/build/options.js";
import { TOPIC_OPTIONS } from "../../topics/options.js";
import { DocumentColumn } from "../documents.js";
import { refuseUsage } from "../failure.js";
import { TEXT_COMMAND_OPTIONS, TOPICS_COMMAND_OPTIONS } from "../flags/options.js";
import { type Arguments, pick } from "../flags/parse.js";
import { readingOptions, readTableFile } from "../io/input.js";
import type { Terminal } from "../io/terminal.js";
import { about, noticesOf } from "../messages.js";
import { likeSchema, warningsFor } from "../model-columns.js";
import { describeTopics, topicLines } from "../report/models.js";
import { printResult } from "../report/result.js";
import { prepareSaving } from "./saving.js";

export async function runTopics({ operands: [file], values }: Arguments, terminal: Terminal): Promise<void> {
  const { before, save } = await prepareSaving(values, [file]);
  if (before && before.kind !== "topics")
    refuseUsage(`--continue-from needs a topic model, and ${show(values.continueFrom)} holds trees.`);
  const documents = new DocumentColumn(pick(values, TEXT_COMMAND_OPTIONS).column, before);
  const frame = await readTableFile(
    file,
    { ...readingOptions(values), like: likeSchema(documents.schema) },
    terminal,
  );
  const column = await about(file, () => documents.nameIn(frame));

  const given = pick(values, { ...TOPIC_OPTIONS, ...RUN_OPTIONS });
  const text = pick(values, TEXT_OPTIONS);
  const options = {
    // A value of alpha for each topic gives their number.
    ...(!Array.isArray(given.alpha) && { topics: TOPICS_COMMAND_OPTIONS.topics.default }),
    ...given,
    ...(Object.keys(text).length > 0 && { text }),
    continueFrom: before,
    finishEarly: terminal.stopSignal(),
    onProgress: terminal.progress(),
  };
  const model = await about(file, () => trainTopics(documents.read(frame), options), frame);
  const saved = await save(model, { column });

  const description = describeTopics(model, saved.bytes);
  const data = { ...description, column, rows: frame.length, ...saved.data };
  const lines = [...topicLines(description), "", ...saved.lines];
  const warnings = noticesOf(
    [...warningsFor(documents.schema, frame), ...(model.report?.warnings ?? [])],
    frame,
  );
  await printResult({ data, lines, warnings, isAside: saved.isAside }, values, terminal);
}
