// How a frame reads the strings of a category or text column.

import { show } from "../../core/errors.js";
import type { Pacer } from "../../core/pacing.js";
import type { FrameColumn } from "../../frame/column.js";
import { rowAt, type Span } from "../../frame/span.js";
import { type RawColumn, TEXT } from "../../frame/stored/raw-column.js";
import { tidy } from "../../frame/tidy.js";
import { missingLevelTest } from "../infer/levels.js";
import type { Typing } from "../typing/typing.js";

/** What spreadsheets in several languages write for false and true. */
const BOOLEANS = [
  ["false", "true"],
  ["falsch", "wahr"],
  ["faux", "vrai"],
  ["falso", "verdadero"],
  ["falso", "verdadeiro"],
  ["falso", "vero"],
];

type Level = string | boolean | null;

function booleanWords(levels: Iterable<string>, known?: string[]): string[] | undefined {
  const seen = new Set<string>();
  for (const level of levels) if (seen.add(level.toLowerCase()).size > 2) return undefined;
  const fits = (words: string[]): boolean => [...seen].every((word) => words.includes(word));
  // One foreign word alone, such as "faux", may be an ordinary level.
  return known && fits(known)
    ? known
    : BOOLEANS.find((words, i) => fits(words) && seen.size > (i === 0 ? 0 : 1));
}

/** The commonest spelling of each level, by its lower case, if any levels differ only in case. */
async function commonestCase(counts: Map<string, number>, { findings }: Typing, pacer: Pacer) {
  const levels = [...counts.keys()];
  const commonest = new Map<string, string>();
  await pacer.forEach(levels.length, (i) => {
    const key = levels[i].toLowerCase();
    const rival = commonest.get(key);
    if (rival === undefined || Number(counts.get(levels[i])) > Number(counts.get(rival)))
      commonest.set(key, levels[i]);
  });
  const merged = levels.find((level) => commonest.get(level.toLowerCase()) !== level);
  if (merged === undefined || commonest.size === 1) return undefined;
  const example = `${show(merged)} was read as ${show(commonest.get(merged.toLowerCase()))}`;
  findings.warn(
    "CASE_MERGED",
    `has levels that differ only in case: ${example}. Set "keepCase" to keep them apart.`,
  );
  return commonest;
}

export interface LevelOptions {
  keepCase?: boolean;
  /** The levels of the model in `like`. */
  known?: readonly unknown[];
}

/** Gives the level of each row. It adds the words for false and true to the spelling, where it translates them. */
export async function readLevels(
  raw: RawColumn,
  cellsOfText: Uint32Array,
  typing: Typing,
  { keepCase, known }: LevelOptions,
  pacer: Pacer,
): Promise<Pick<FrameColumn, "cell" | "cells">> {
  const { type, spelling, findings } = typing;
  const { distinct } = raw.texts;
  const texts: string[] = [];
  await pacer.forEach(distinct.length, (i) => texts.push(tidy(distinct[i])));
  const isUsuallyMissing = missingLevelTest(texts, spelling);
  const keepsNa = known?.includes("NA") && !typing.certain.missing;
  const isMissing = (text: string): boolean => isUsuallyMissing(text) && !(keepsNa && text === "NA");
  const counts = new Map<string, number>();
  let spelled = "";
  await pacer.forEach(texts.length, (i) => {
    if (cellsOfText[i] === 0) return;
    if (isMissing(texts[i])) spelled ||= texts[i];
    else if (type === "category") counts.set(texts[i], (counts.get(texts[i]) ?? 0) + cellsOfText[i]);
  });
  if (spelled && !spelling.missing) {
    findings.warn(
      "MISSING_VALUES",
      `has ${show(spelled)}, which counts as missing. Set "missing" to [] to keep it.`,
    );
  }

  const respells = type === "category" && !keepCase;
  const mayBeBooleans = respells && (known?.every((level) => typeof level === "boolean") ?? !raw.hasNumbers);
  const words = mayBeBooleans ? booleanWords(counts.keys(), spelling.booleans) : undefined;
  if (words && words !== BOOLEANS[0]) {
    spelling.booleans = words;
    findings.warn("BOOLEANS_TRANSLATED", `was read as true (${words[1]}) and false (${words[0]}).`);
  }
  const commonest = respells && !words ? await commonestCase(counts, typing, pacer) : undefined;
  const levelOf = (text: string): Level => {
    if (isMissing(text)) return null;
    if (words?.includes(text.toLowerCase())) return text.toLowerCase() === words[1];
    return commonest?.get(text.toLowerCase()) ?? text;
  };
  const levels: Level[] = [];
  await pacer.forEach(texts.length, (i) => levels.push(levelOf(texts[i])));
  const cell = (row: number): Level =>
    raw.shapes[row] === TEXT && raw.values[row] < levels.length
      ? levels[raw.values[row]]
      : levelOf(tidy(raw.text(row)));
  const cells = (span: Span): Level[] => {
    const { shapes, values } = raw.select(span);
    const found = new Array<Level>(span.count);
    for (let i = 0; i < found.length; i++) {
      found[i] = shapes[i] === TEXT && values[i] < levels.length ? levels[values[i]] : cell(rowAt(span, i));
    }
    return found;
  };
  return { cell, cells };
}
