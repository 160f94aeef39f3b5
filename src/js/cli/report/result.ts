import { EVERY_COMMAND_OPTIONS } from "../flags/options.js";
import { pick, type Values } from "../flags/parse.js";
import { printLines } from "../io/output.js";
import type { Terminal } from "../io/terminal.js";
import type { Notice } from "../messages.js";

/** What a command has to say, for programs and for people. */
export interface Result {
  data: object;
  lines: string[];
  warnings?: Notice[];
  /** Standard output holds a model, so the result goes to standard error. */
  isAside?: boolean;
}

export async function printResult(result: Result, values: Values, terminal: Terminal): Promise<void> {
  const { data, warnings, isAside } = result;
  const { json } = pick(values, EVERY_COMMAND_OPTIONS);
  const lines = json ? JSON.stringify({ ...data, warnings }, null, 2).split("\n") : result.lines;
  terminal.warn(warnings ?? []);
  if (!isAside) return printLines(lines);
  for (const line of lines) terminal.note(line);
}
