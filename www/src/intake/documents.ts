// Cuts a text into documents. They go to the reader as JSON Lines, in which no line can be taken for a header or a note.

import { inSlices } from "../pacing.js";
import type { Work } from "../work.js";

const FEWEST_PARAGRAPHS = 5;
const USUAL_PARAGRAPH_LINES = 4;
/** Lines that were wrapped are at least this long. */
const WRAPPED_LENGTH = 50;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);
const isBlank = (line = ""): boolean => line.trim() === "";

/** A few blank lines in a list do not make paragraphs. Many do, and so do lines that break in mid-sentence. */
export function guessDocuments(text: string): "lines" | "paragraphs" {
  const lines = linesOf(text);
  const filled = lines.filter((line) => !isBlank(line));
  const continued = lines.filter((line, at) => !isBlank(line) && !isBlank(lines[at + 1]));
  const paragraphs = filled.length - continued.length;
  const wrapped = continued.filter((line) => line.length >= WRAPPED_LENGTH && !/[.!?。]\s*$/.test(line));
  const areParagraphs =
    filled.length <= USUAL_PARAGRAPH_LINES * paragraphs || wrapped.length > 0.7 * continued.length;
  return paragraphs >= FEWEST_PARAGRAPHS && areParagraphs ? "paragraphs" : "lines";
}

/** Each document stays on the line where it starts, so that the frame knows the file's own lines. */
export async function documentRows(
  text: string,
  layout: "lines" | "paragraphs",
  column: string,
  { signal }: Work,
): Promise<Blob> {
  const lines = linesOf(text);
  const row = (at: number): string => {
    if (isBlank(lines[at]) || (layout === "paragraphs" && !isBlank(lines[at - 1]))) return "";
    let end = at + 1;
    while (layout === "paragraphs" && !isBlank(lines[end])) end++;
    return JSON.stringify({ [column]: lines.slice(at, end).join("\n") });
  };
  const rows = await inSlices(lines.length, row, signal);
  if (rows.every(isBlank)) throw new Error("There is no text in it.");
  return new Blob([rows.join("\n")]);
}

/** It throws as the package's readers do, with the option that would settle the matter. */
export async function decode(blob: Blob, encoding = "UTF-8"): Promise<string> {
  const bytes = await blob.arrayBuffer();
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw Object.assign(new Error(`The file is not ${encoding} text. Say how it was saved.`), {
      option: "encoding",
    });
  }
}
