// Chooses which of two classes is the positive one: the one that probabilities, thresholds and recall are about.

import { CoppiceError, show } from "../../core/errors.js";
import type { Label } from "../../core/types.js";
import { asNumber } from "../read/cells.js";
import { levelReader } from "../read/levels.js";

const YES = /^(?:y|yes|t|true|on|pos|positive|\+|j|ja|o|oui|s|s[iíì]|sim|tak|да|はい|是|wahr|vrai)$/;
const NO = /^(?:n|no|f|false|off|neg|negative|-|nein|nee|nej|nei|non|n[aã]o|nie|нет|いいえ|否|falsch|faux)$/;
/** A letter means yes only beside the letter for no in the same language: `S` and `F` are something else. */
const LETTER_PAIRS = ["yn", "tf", "jn", "on", "sn", "+-"];

/** The index of the class that reads as "yes": the greater number, `true`, or a word for yes beside one for no. */
function naturalPositive(classes: Label[]): number | undefined {
  const words = classes.map((label) => String(label).trim().toLowerCase());
  const [first, second] = words.map(asNumber) as number[];
  if (first < second || first > second) return Number(first < second);
  return [1, 0].find((index) => {
    const [yes, no] = [words[index], words[1 - index]];
    const areLetters = yes.length === 1 && no.length === 1 && /^[a-z+]/.test(yes);
    return areLetters ? LETTER_PAIRS.includes(yes + no) : YES.test(yes) && NO.test(no);
  });
}

/** The index of the positive class, if there is one. `wanted` is the option, and `earlier` that of a warm start. */
export function choosePositive(classes?: Label[], wanted?: Label, earlier?: number): number | undefined {
  const refuse = (problem: string): never => {
    throw new CoppiceError("INVALID_OPTION", `The option "positive" ${problem}.`, { option: "positive" });
  };
  if (classes?.length !== 2) {
    const found = classes ? `has ${classes.length}` : "has none";
    return wanted === undefined ? undefined : refuse(`is for two classes, but the target ${found}`);
  }
  if (wanted === undefined) return earlier ?? naturalPositive(classes);
  const index = levelReader(classes, { missing: [] }, {})(wanted) as number;
  if (index < classes.length) return index;
  return refuse(`is ${show(wanted)}, but the classes are ${classes.map(show).join(" and ")}`);
}
