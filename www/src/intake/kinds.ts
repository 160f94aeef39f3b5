// Guesses what a file is from its name and its start. For text, the user can say otherwise.

import { guessDocuments } from "./documents.js";

export type FileKind = "coppice" | "foreign model" | "table" | "lines" | "paragraphs";

const START_BYTES = 32_000;
const TRIED_LINES = 30;
/** A comma before a space is punctuation. */
const SEPARATORS = [/\t/g, /;/g, /\|/g, /,(?! )/g];
/** LightGBM's text and its JSON dump, and XGBoost's JSON. */
const FOREIGN_MODEL =
  /^tree\r?\nversion=|"num_tree_per_iteration"\s*:|"learner"\s*:\s*\{\s*"(attributes|feature_|gradient_booster|learner_|generic_param)/;

/** Whether it is a workbook or a Parquet file. */
export const isBinary = async (blob: Blob): Promise<boolean> =>
  /^(PK|PAR1)[^ -~\t\r\n]/.test(await blob.slice(0, 5).text());

/** Most lines of a table have the same number of separators. A few may be titles or notes. */
function isTable(start: string): boolean {
  const lines = start
    .replace(/"[^"]*"/g, "")
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^\t+(?=[^\t]+$)/, ""))
    .filter((line) => line.trim() !== "")
    .slice(0, TRIED_LINES);
  return SEPARATORS.some((separator) => {
    const counts = lines.map((line) => line.match(separator)?.length ?? 0);
    const usual = counts.toSorted((a, b) => a - b)[counts.length >> 1];
    return (
      lines.length > 1 && usual > 0 && counts.filter((count) => count === usual).length > 0.6 * lines.length
    );
  });
}

export async function kindOf(file: File): Promise<FileKind> {
  const start = await file.slice(0, START_BYTES).text();
  if (start.startsWith("COPPICE\0") || /\.coppice(\.bin)?$/i.test(file.name)) return "coppice";
  if (FOREIGN_MODEL.test(start) || /\.(ubj|model|bin|pkl|pickle|joblib)$/i.test(file.name))
    return "foreign model";
  const mayBeProse =
    /\.(txt|text|md|markdown|rst|eml|log)$/i.test(file.name) && !/^\s*\[?\s*\{\s*"/.test(start);
  return mayBeProse && !isTable(start) ? guessDocuments(start) : "table";
}
