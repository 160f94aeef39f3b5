// Chooses a column's decimal mark, its order of day and month, and its century. An option decides first, then
// the column's own cells, then the model in `like`, and then the table's other columns.

import type { DateOrder, DecimalMark } from "../../core/spelling.js";
import { FIRST_YEAR } from "../read/dates.js";
import type { Votes } from "./count.js";
import type { Evidence } from "./evidence.js";
import type { Findings } from "./findings.js";

/** What is known of a convention from outside the column. */
export interface Clues<Choice> {
  option?: Choice;
  like?: Choice;
  table?: Choice;
}

export const MARKS: DecimalMark[] = [".", ","];
export const ORDERS: DateOrder[] = ["dmy", "mdy"];

/** The choice that the columns' unambiguous cells show, unless they show none or both. */
export function agreed<C extends string>(choices: C[], columns: Votes<C>[]): C | undefined {
  const proven = choices.filter((choice) => columns.some((votes) => votes[choice].cells > 0));
  return proven.length === 1 ? proven[0] : undefined;
}

/** Whether any cell fits only the other choice. */
export const isContradicted = <C extends string>(
  choices: C[],
  choice: C | undefined,
  votes: (Votes<C> | undefined)[],
): boolean => choices.some((other) => other !== choice && votes.some((some) => some?.[other].cells));

/** Cells that fit only the other choice are read by that one, unless they are so many that the option is wrong. */
function checkOption<C extends string>(
  choices: C[],
  votes: Votes<C>,
  option: C,
  name: string,
  findings: Findings,
): C {
  const contrary = votes[choices[1 - choices.indexOf(option)]];
  const problem = `is not ${name === "decimal" ? 'a number with the "decimal" mark' : 'a date in the "dateOrder"'} "${option}"`;
  if (contrary.cells > votes[option].cells + votes.ambiguous.cells) {
    findings.refuse(contrary, `${problem}. Correct it, or the option.`, name);
  } else if (contrary.cells > 0)
    findings.warnAt("MIXED_SPELLING", contrary, `${problem}, and was read the other way.`);
  return option;
}

/** Gives no mark for a column that needs none. */
export function chooseMark(
  marks: Votes<DecimalMark>,
  { option, like, table }: Clues<DecimalMark>,
  delimiter: string,
  findings: Findings,
): DecimalMark | undefined {
  if (option) return checkOption(MARKS, marks, option, "decimal", findings);
  const { ".": points, ",": commas, ambiguous } = marks;
  if (points.cells > 0 && commas.cells > 0) {
    const mark = like ?? (points.cells >= commas.cells ? "." : ",");
    findings.warnAt(
      "MIXED_SPELLING",
      mark === "." ? commas : points,
      "has another decimal mark than the column's, and was read with its own.",
    );
    return mark;
  }
  const known = agreed(MARKS, [marks]) ?? like ?? table;
  if (known || ambiguous.cells === 0) return known;
  const hasComma = ambiguous.text.includes(",");
  if (!hasComma && delimiter !== ";") return ".";
  const fix = findings.isFile
    ? 'Set "decimal" to "." or "," to name the decimal mark.'
    : "If that is wrong, pass numbers.";
  if (!hasComma || (delimiter !== ";" && delimiter !== ",")) {
    findings.refuse(
      ambiguous,
      `could have decimals or thousands, and no other number shows which. ${fix}`,
      "decimal",
    );
  }
  // Spreadsheets separate cells with semicolons in locales whose decimal mark is the comma.
  const reading = delimiter === ";" ? "decimals" : "thousands";
  findings.warnAt("DECIMAL_GUESSED", ambiguous, `was read with its comma marking ${reading}. ${fix}`);
  return delimiter === ";" ? "," : ".";
}

type Guess = [order: DateOrder, reason: string];

/** The order that is usual for such dates, if there is one. */
export function usualOrder({ fields: [first, second, years], dotted }: Evidence): Guess | undefined {
  // A 1 in the same place over several years is the first of each month, and not January.
  const isDay = (day: Set<number>, month: Set<number>): boolean =>
    years.size > 1 && day.size === 1 && day.has(1) && month.size > 1;
  const monthly = isDay(first, second) ? "dmy" : isDay(second, first) && "mdy";
  if (monthly) return [monthly, "since that gives the first days of months"];
  return dotted ? ["dmy", "as is usual with points"] : undefined;
}

/** Gives no order for a column that needs none. */
export function chooseOrder(
  orders: Votes<DateOrder>,
  { option, like, table }: Clues<DateOrder>,
  usual: Guess | undefined,
  findings: Findings,
): DateOrder | undefined {
  if (option) return checkOption(ORDERS, orders, option, "dateOrder", findings);
  const known = agreed(ORDERS, [orders]) ?? like;
  if (known || orders.ambiguous.cells === 0) return known;
  const fix = findings.isFile
    ? 'Set "dateOrder" to "dmy" (day first) or "mdy" (month first).'
    : "To be sure, pass Dates or ISO text.";
  const [order, reason] = table ? [table, "like the table's other dates"] : (usual ?? []);
  if (orders.dmy.cells > 0) {
    findings.refuse(
      orders.ambiguous,
      `fits both orders, in a column that has dates of each. ${fix}`,
      "dateOrder",
    );
  } else if (!order) {
    findings.refuse(
      orders.ambiguous,
      `could have the day or the month first, and no other date shows which. ${fix}`,
      "dateOrder",
    );
  } else {
    const rest = `was read ${order === "dmy" ? "day" : "month"} first, ${reason}. ${fix}`;
    findings.warnAt("DATE_ORDER_GUESSED", orders.ambiguous, rest);
  }
  return order;
}

/** The first of the hundred years in which two-digit years have their shortest span, and end before 2040. */
export function chooseFirstYear({ someShortYears }: Evidence): number {
  const years = [...someShortYears].map((year) => FIRST_YEAR + ((year + 100 - (FIRST_YEAR % 100)) % 100));
  years.sort((a, b) => a - b);
  let [first, widest] = [FIRST_YEAR, years[0] + 100 - years[years.length - 1]];
  for (let at = 1; at < years.length; at++) {
    // The years after a wider gap belong a century earlier.
    if (years[at] - years[at - 1] > widest) [first, widest] = [years[at] - 100, years[at] - years[at - 1]];
  }
  return first;
}
