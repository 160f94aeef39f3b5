// The package's messages speak of its options and of rows. The page has controls, and a file has lines.

import type { Frame, Warning } from "coppice/files";
import { LABELS } from "./settings.js";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const READING = "under “How the file is read”";
const IN_COLUMNS = "under “Columns”";

const control = (option: string): string => `“${LABELS[option as keyof typeof LABELS] ?? option}”`;

/** Each pattern starts outside quotes, so that a user's own cells and names are never reworded. */
const REWORDINGS: [pattern: RegExp, words: string | ((...parts: string[]) => string)][] = [
  [/[Tt]he option "(\w+)"(?: of \w+)?(?= must| needs| names| is)/, control],
  [
    /Give null for a missing value, or set allowAbsent\./,
    "Add that column to the file. Its cells may be empty.",
  ],
  [/Name its encoding with .*/, "Say how it was saved."],
  [/Set "decimal" to .*/, `The decimal mark can be set ${READING}.`],
  [/Set "dateOrder" to .*/, `The order can be set ${READING}.`],
  [/set "header" to true/, `say so ${READING}`],
  [/Set "keepCase" to .*|Set "missing" to .*| If that is how it writes .*/, ""],
  [/,? or list (?:it|them) in "missing"/, " in the file"],
  [/with the "decimal" mark/, "with the decimal mark"],
  [/in the "dateOrder" "(\w+)"/, (order) => `with the ${order === "dmy" ? "day" : "month"} first`],
  [/Correct it, or the option\./, `Correct it, or change the choice ${READING}.`],
  [/(?:with|in the option) "types"/, IN_COLUMNS],
  [/ \(readCsv reads [^)]*\)|, or make it null if it is missing/, ""],
  [/ To read another, set "sheet".*/, ""],
  [/; raise maxCategories to keep them|, or lower text\.maxWords|, or set alpha/, ""],
  [/ Set text\.\w+ .*|: see the option text| Leave it out, or set text\..*/, ""],
  [/text\.stem has/, `${control("stem")} has`],
  [/to learn alpha well/, "to find good topics"],
  [/Their mixture is the prior\./, "They are left out of the charts."],
  [/The corpus (?=lacks|has|is)/, "The text "],
  [
    /seeds names (\d+) topics, but topics allows/,
    (seeded) => `${seeded} topics have seed words, but ${control("topics")} allows`,
  ],
  [/Exclude (it|some)\b/, (which) => `Untick ${which} ${IN_COLUMNS}`],
  [/Set "task" to be sure/, `Choose what the ${control("task")} to be sure`],
  [/set task: "regression"/, `make it a number ${IN_COLUMNS}`],
  [/set group: ".*" and task: "\w+"/, `answer yes to ${control("group")}`],
  [/Leave out "group"/, `Answer no to ${control("group")}`],
];

/** For a question, whose answers are right below it: drops a last sentence that points to a control elsewhere. */
export const withoutPointer = (message: string): string =>
  message.replace(new RegExp(`[^.]*${READING}\\.$`), "");

/** Replaces the matches of `pattern` that are not inside a quoted value. */
function reword(message: string, pattern: RegExp, words: (...parts: string[]) => string): string {
  return message.replace(new RegExp(`(${pattern.source})|${QUOTED}`, "gs"), (whole, match, ...parts) =>
    match === undefined ? whole : words(...parts),
  );
}

/** An error or a warning in the page's own words. With the `frame` that it is about, a row becomes its line in the file. */
export function inPageWords(problem: unknown, frame?: Frame): string {
  const { message = String(problem), row } = Object(problem) as Partial<Warning>;
  const knownLine = frame && row !== undefined && row < frame.length ? frame.line(row) : undefined;
  const placed = reword(message, /\b([Rr])ow (\d+)(?: \(line (\d+)\))?/, (initial, number, stated) => {
    const line = stated ?? (Number(number) === row ? knownLine : undefined);
    return line === undefined ? `${initial}ow ${number}` : `${initial === "R" ? "L" : "l"}ine ${line}`;
  });
  return REWORDINGS.reduce(
    (text, [pattern, words]) => reword(text, pattern, typeof words === "string" ? () => words : words),
    placed,
  ).trim();
}
