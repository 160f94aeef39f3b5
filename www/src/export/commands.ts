// Writes the commands that train and use the page's model. Whatever comes from the user's data is quoted.

import type { Origin, Result } from "../store.js";
import { thresholdOf } from "../tables/decision.js";
import { trainingOptions } from "../tables/train.js";
import { topicOptions } from "../topics/train.js";
import { modelFileName } from "./snippets.js";

const LONGEST_LINE = 70;

const quoted = (word: string): string =>
  /^[\w./,=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

function valueText(value: unknown): string {
  if (typeof value !== "object") return String(value);
  const isSimple = Array.isArray(value) && value.every((item) => /^[\p{L}\d_]+$/u.test(item));
  return isSimple ? value.join(",") : JSON.stringify(value);
}

function flag([name, value]: [string, unknown]): string[] {
  const kebab = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0)) return [];
  if (typeof value === "boolean") return [`--${value ? "" : "no-"}${kebab}`];
  const text = valueText(value);
  return [`--${kebab}${text.startsWith("-") ? "=" : " "}${quoted(text)}`];
}

function command(name: string, file: string, options: Record<string, unknown>): string {
  const lines = [`npx coppice ${name} ${quoted(file.replace(/^-/, "./-"))}`];
  for (const part of Object.entries(options).flatMap(flag)) {
    if (lines[lines.length - 1].length + part.length < LONGEST_LINE) lines[lines.length - 1] += ` ${part}`;
    else lines.push(`  ${part}`);
  }
  return lines.join(" \\\n");
}

/** `file` is the name of the file that holds the origin's table. */
export function trainCommand(result: Result, { settings, reading }: Origin, file: string): string {
  const common = { ...reading, types: Object.fromEntries(settings.types), out: modelFileName(result) };
  if (result.kind === "topics") {
    const { text, ...options } = topicOptions(settings);
    return command("topics", file, { column: settings.text, ...options, ...text, ...common });
  }
  const { positive, ...options } = trainingOptions(settings);
  return command("train", file, {
    ...options,
    learner: settings.learner === "boosted" ? undefined : settings.learner,
    positive: positive?.toString(),
    threshold: thresholdOf(result),
    holdOut: true,
    ...common,
  });
}

export const predictCommand = (result: Result): string =>
  `npx coppice predict ${modelFileName(result)} new.csv > scored.csv`;
