import { parseNumber } from "../../schema/read/numbers.js";

const FORMULA_START = /^\s*[=+\-@]/;
/** Signs alone, such as the `-` that stands for no value. */
const ONLY_SIGNS = /^[-+=@\s]*$/;
const PHONE_NUMBER = /^\+ ?[\d(][\d ()./-]*(?:(?:x|ext\.?) ?\d+)?$/i;

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
export function guardFormula(cell: string): string {
  if (!FORMULA_START.test(cell)) return cell;
  const text = cell.trim();
  return ONLY_SIGNS.test(text) || PHONE_NUMBER.test(text) || parseNumber(text) ? cell : `'${cell}`;
}
