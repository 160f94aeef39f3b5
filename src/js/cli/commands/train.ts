import { randomInt } from "node:crypto";
import { CoppiceError, show } from "../../core/errors.js";
import type { Frame } from "../../core/types.js";
import type { DataOptions, TreeModel } from "../../entries/index.js";
import { RUN_OPTIONS } from "../../runtime/options.js";
import { TEXT_OPTIONS } from "../../text/build/options.js";
import { IN_VALIDATION } from "../../trees/dataset/validation.js";
import { DATA_OPTIONS } from "../../trees/options/data.js";
import { LEARNERS, type Learner, type TrainOptions } from "../../trees/options/learners.js";
import { train } from "../../trees/train/train.js";
import { refuseUsage } from "../failure.js";
import { COMMANDS, LEARNER_FLAGS } from "../flags/commands.js";
import { flagOf } from "../flags/names.js";
import { TRAIN_COMMAND_OPTIONS } from "../flags/options.js";
import { type Arguments, pick, refuseGiven, type Values } from "../flags/parse.js";
import { readingOptions, readTableFile } from "../io/input.js";
import type { Terminal } from "../io/terminal.js";
import { about, failureOf, type Notice, noticeOf, noticesOf } from "../messages.js";
import { columnLines, describeTrees, treeLines } from "../report/models.js";
import { printResult } from "../report/result.js";
import { type HeldOut, heldOutLines, scoreOn, scoreOthers, splitFrame } from "./held-out.js";
import { prepareSaving } from "./saving.js";

const MOST_COLUMNS_SHOWN = 10;
const SEEN_BEFORE: Notice = {
  code: "SEEN_BEFORE",
  message:
    "If the model in --continue-from was trained on any of these rows, the held-out score is too good.",
};

function checkFlags(values: Values, learner: Learner): void {
  if (values.target === undefined)
    refuseUsage(
      `train needs --target, the column to predict, as in: coppice train ${COMMANDS.train.example}`,
    );
  for (const name of Object.keys(pick(values, LEARNER_FLAGS))) {
    if (name in LEARNERS[learner].takes) continue;
    const others = Object.entries(LEARNERS).flatMap(([other, { takes }]) => (name in takes ? other : []));
    refuseUsage(`${flagOf(name)} is for --learner ${others.join(" or ")}, not ${learner}.`);
  }
  const { fraction, folds, holdOut } = TRAIN_COMMAND_OPTIONS;
  if (values.score === false)
    refuseGiven(values, { fraction, folds, holdOut }, "is for the score, which --no-score leaves out");
  if (values.folds !== undefined)
    refuseGiven(values, { fraction, holdOut }, "cannot be combined with --folds");
}

/** The API's options for the flags. Those that name files are given as what the files hold. */
function trainingOptions(
  values: Values,
  continueFrom?: TreeModel,
  table?: Frame,
): DataOptions & TrainOptions {
  const { validation } = pick(values, TRAIN_COMMAND_OPTIONS);
  const share = typeof validation === "number" ? { fraction: validation } : validation;
  const text = pick(values, TEXT_OPTIONS);
  return {
    ...(pick(values, { ...DATA_OPTIONS, ...LEARNER_FLAGS, ...RUN_OPTIONS }) as DataOptions & TrainOptions),
    ...(Object.keys(text).length > 0 && { text }),
    // The split and every model share one seed.
    ...(values.seed === "random" && { seed: randomInt(2 ** 47) }),
    continueFrom,
    validation: typeof share === "string" ? table && { table } : share,
  };
}

export async function runTrain({ operands: [file], values }: Arguments, terminal: Terminal): Promise<void> {
  const flags = pick(values, TRAIN_COMMAND_OPTIONS);
  const { learner = TRAIN_COMMAND_OPTIONS.learner.default, score = TRAIN_COMMAND_OPTIONS.score.default } =
    flags;
  checkFlags(values, learner);
  const validationFile = typeof flags.validation === "string" ? flags.validation : undefined;
  const { before, save } = await prepareSaving(values, [file, validationFile]);
  if (before?.kind === "topics")
    refuseUsage(`--continue-from needs a tree model, and ${show(values.continueFrom)} holds topics.`);
  const reading = { ...readingOptions(values), like: before };
  const frame = await readTableFile(file, reading, terminal);
  const table =
    validationFile === undefined
      ? undefined
      : await readTableFile(validationFile, { ...reading, sheet: undefined }, terminal);
  const options = trainingOptions(values, before, table);
  const split = flags.holdOut
    ? await about(file, () => splitFrame(frame, options, flags.fraction), frame)
    : undefined;
  const learned = split?.train ?? frame;

  const stop = terminal.stopSignal();
  const job = { ...options, finishEarly: stop, onProgress: terminal.progress() };
  // A row's number counts in the table that its message is about.
  const frameOf = ({ message }: { message: string }): Frame =>
    table && message.startsWith(IN_VALIDATION) ? table : learned;
  const model = await train(learner, learned, job).catch((error) => {
    throw failureOf(error, frameOf(error) === learned ? file : validationFile, frameOf(error));
  });
  // The model is safe before the score is begun.
  const saved = await save(model);
  const warnings = [
    ...noticesOf(frame.warnings, frame),
    ...noticesOf(table?.warnings, table).map((notice) => ({
      ...notice,
      message: IN_VALIDATION + notice.message,
    })),
    ...(model.report?.warnings ?? []).map((warning) => noticeOf(warning, frameOf(warning))),
  ];

  let heldOut: HeldOut | undefined;
  try {
    const scoring = { ...options, signal: stop, onProgress: terminal.progress("held-out score") };
    if (split) heldOut = await scoreOn(model, split.test, scoring);
    else if (score) heldOut = await scoreOthers(model, frame, scoring, flags);
    if (score && before) warnings.push(SEEN_BEFORE);
  } catch (error) {
    if (!(stop.aborted || error instanceof CoppiceError)) throw error;
    const reason = stop.aborted ? "It was interrupted." : (error as CoppiceError).message;
    warnings.push(noticeOf({ code: "NOT_SCORED", message: `There is no held-out score. ${reason}` }));
  }

  const description = describeTrees(model, saved.bytes);
  const lines = [
    ...treeLines(description),
    "",
    ...(heldOut ? [...heldOutLines(heldOut, flags.holdOut), ""] : []),
    ...columnLines(description, MOST_COLUMNS_SHOWN),
    "",
    ...saved.lines,
  ];
  const data = { ...description, rows: learned.length, heldOut, ...saved.data };
  await printResult({ data, lines, warnings, isAside: saved.isAside }, values, terminal);
}
