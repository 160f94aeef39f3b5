// The API's errors and warnings in the command line's terms: flags for options, and a file's lines for rows.

import { CoppiceError, type Place } from "../core/errors.js";
import type { Warning } from "../core/types.js";
import { LEARNERS } from "../trees/options/learners.js";
import { BAD_DATA, BAD_USAGE, Failure } from "./failure.js";
import { hasFlag } from "./flags/commands.js";
import { flagOf } from "./flags/names.js";

/** What has the lines of a file's rows, such as a frame. */
export interface Lines {
  line(row: number): number;
}

/** A warning as the command line gives it. */
export interface Notice extends Omit<Warning, "row"> {
  line?: number;
}

/** Advice that only a program can follow. */
const ADVICE: [RegExp, string][] = [
  [/Give null for a missing value, or set/, "Add the column, or pass"],
  [/make it null if it is missing/, 'list it in "missing"'],
  [/ \(readCsv reads serial dates if "types" says "date"\)/, " (for serial dates, pass --types COLUMN=date)"],
  [/for example by piping it through a DecompressionStream/, "or pipe it in through gunzip -c"],
  [/Open it with an Arrow library, and pass that table/, "Save it as Parquet or CSV"],
  [/ If ".*" is a path, pass the file's content or a URL\./, ""],
  [/which no model does\. To make one,/, "which no model does. Make one with coppice train, or"],
  [/^The source /, "The file "],
  [/: open it with loadDataset/, ", not a model"],
  [/([Ss])et "(\w+)": /, '$1et "$2" to '],
  [/([Ss])et "(\w+)" to true\b/, '$1et "$2"'],
  ...Object.entries(LEARNERS).map(([learner, { name }]): [RegExp, string] => [
    new RegExp(`\\b${name}\\b(?!")`, "g"),
    `--learner ${learner}`,
  ]),
];

/** Other quoted words are the user's own columns and cells, whatever they are called. */
const BEFORE_AN_OPTION =
  /(?:\b(?:options?|set|with|without|in|by|a|no|the|pass|give|each|leave out)|--[\w-]+,? (?:and|or)) $/i;
const QUOTED = /("(?:[^"\\]|\\.)*")/;
/** A name that is no ordinary word, or that is followed by its value. */
const BARE_OPTION = /\btext\.(\w+)|\b([a-z]+[A-Z]\w*)|\b([a-z]+): $/g;

function withFlags(text: string): string {
  return text.replace(BARE_OPTION, (whole, nested, camel, valued) => {
    const name = nested ?? camel ?? valued;
    if (!hasFlag(name) || (valued && !["task", "loss"].includes(name))) return whole;
    return valued ? `${flagOf(name)} ` : flagOf(name);
  });
}

function withLine(text: string, row: number, line: number): string {
  return text.replace(
    new RegExp(`\\b(in )?([Rr])ow ${row}\\b(?: \\(line \\d+\\))?`, "g"),
    (_, place, initial) => `${place ? "on " : ""}${initial === "R" ? "Line" : "line"} ${line}`,
  );
}

function reword({ message, column, row, option }: Place & { message: string }, lines?: Lines): string {
  const advised = ADVICE.reduce((text, [pattern, advice]) => text.replace(pattern, advice), message);
  let result = "";
  advised.split(QUOTED).forEach((part, at) => {
    const name = part.slice(1, -1);
    if (at % 2 === 0) {
      const placed = row !== undefined && lines ? withLine(part, row, lines.line(row)) : part;
      // Without a frame, a reader's message has the line beside the row.
      result += withFlags(placed.replace(/\brow \d+ \((line \d+)\)/, "$1"));
    } else if (hasFlag(name) && BEFORE_AN_OPTION.test(result) && (name !== column || name === option)) {
      result = result.replace(/\b(?:[Tt]he options?|a) $/, "") + flagOf(name);
    } else result += part;
  });
  // Some messages start with their option's name, without quotes.
  return option && hasFlag(option) && result.startsWith(`${option} `)
    ? flagOf(option) + result.slice(option.length)
    : result;
}

export function noticeOf(warning: Warning, lines?: Lines): Notice {
  const { code, column, row } = warning;
  return { code, message: reword(warning, lines), column, line: row === undefined ? row : lines?.line(row) };
}

export const noticesOf = (warnings: Warning[] = [], lines?: Lines): Notice[] =>
  warnings.map((warning) => noticeOf(warning, lines));

/** Gives a refusal of the API as a failure, and any other error as it is. */
export function failureOf(error: unknown, file?: string, lines?: Lines): unknown {
  if (!(error instanceof CoppiceError)) return error;
  const message = reword(error, lines);
  if (error.code === "INVALID_OPTION") return new Failure(BAD_USAGE, message);
  return new Failure(
    BAD_DATA,
    file === undefined ? message : `${file === "-" ? "standard input" : file}: ${message}`,
  );
}

/** Runs `work`, whose refusals are about `file`. */
export async function about<T>(file: string, work: () => T | Promise<T>, lines?: Lines): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw failureOf(error, file, lines);
  }
}
