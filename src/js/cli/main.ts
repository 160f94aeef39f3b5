#!/usr/bin/env node
import { createRequire } from "node:module";
import { show } from "../core/errors.js";
import { suggestion } from "../core/options.js";
import { runConvert } from "./commands/convert.js";
import { runEvaluate } from "./commands/evaluate.js";
import { runInspect } from "./commands/inspect.js";
import { runPredict } from "./commands/predict.js";
import { runTopics } from "./commands/topics.js";
import { runTrain } from "./commands/train.js";
import { BAD_USAGE, Failure, refuseUsage } from "./failure.js";
import { COMMANDS, type CommandName } from "./flags/commands.js";
import { commandHelp, generalHelp } from "./flags/help.js";
import { type Arguments, parseCommand } from "./flags/parse.js";
import { printLines } from "./io/output.js";
import { handleSignals } from "./io/signals.js";
import { printable, Terminal } from "./io/terminal.js";
import { failureOf } from "./messages.js";

const RUNNERS: Record<CommandName, (given: Arguments, terminal: Terminal) => Promise<void>> = {
  train: runTrain,
  evaluate: runEvaluate,
  predict: runPredict,
  topics: runTopics,
  inspect: runInspect,
  convert: runConvert,
};

function commandOf(word: string): CommandName {
  if (Object.hasOwn(COMMANDS, word)) return word as CommandName;
  const names = Object.keys(COMMANDS);
  const hint = suggestion(word, names) || ` The commands are ${names.join(", ")}.`;
  return refuseUsage(`There is no command ${show(word)}.${hint}`);
}

async function run([first, ...rest]: string[]): Promise<void> {
  if (first === undefined) {
    process.stderr.write(`${generalHelp().join("\n")}\n`);
    throw new Failure(BAD_USAGE, "");
  }
  if (["--version", "-v"].includes(first))
    return printLines([createRequire(import.meta.url)("coppice/package.json").version]);
  if (["--help", "-h", "help"].includes(first))
    return printLines(rest.length > 0 ? commandHelp(commandOf(rest[0])) : generalHelp());
  const command = commandOf(first);
  const given = parseCommand(command, rest);
  if (given.values.help) return printLines(commandHelp(command));
  const terminal = new Terminal(given.values.quiet === true);
  await RUNNERS[command](given, terminal).finally(() => terminal.clear());
}

handleSignals();
// A failed write to standard output is reported by its callback, and one to standard error cannot be reported.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await run(process.argv.slice(2));
} catch (error) {
  const failure = failureOf(error);
  // Any other error is a bug, whose stack is worth seeing.
  if (!(failure instanceof Failure)) throw failure;
  if (failure.message) process.stderr.write(`coppice: ${printable(failure.message)}\n`);
  process.exitCode = failure.status;
}
