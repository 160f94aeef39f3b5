// Rewrites the dates and times that are written in digits as ISO text.

import type { Spelling } from "../../../core/spelling.js";
import { FIRST_YEAR } from "../../../schema/read/dates.js";
import type { Dialect } from "../dialects/dialect.js";
import { type Branch, firstOf } from "../syntax.js";

const MARK = "[/.-]";

/** Each layout is its fields in order, such as `["dd", "m", "yyyy"]`. */
function layoutsOf({ dateOrder }: Spelling): string[][] {
  return ["mm", "m"].flatMap((month) =>
    ["dd", "d"].flatMap((day) => {
      const start = dateOrder === "dmy" ? [day, month] : [month, day];
      return [["yyyy", month, day], ...(dateOrder ? ["yyyy", "yy"].map((year) => [...start, year]) : [])];
    }),
  );
}

function withCentury(year: string, firstYear: number): string {
  const century = Math.floor(firstYear / 100);
  const isEarly = `${year} >= '${String(firstYear % 100).padStart(2, "0")}'`;
  return `${firstOf([[isEarly, `'${century}'`]], `'${century + 1}'`)} || ${year}`;
}

/** The date as `YYYY-MM-DD`, and then whatever followed it. Any other text is `NULL`. */
export function asIsoDate(text: string, spelling: Spelling, { matches }: Dialect): string {
  const branches = layoutsOf(spelling).map((layout): Branch => {
    const fields: Record<string, string> = {};
    let at = 1;
    for (const field of layout) {
      const digits = `substr(${text}, ${at}, ${field.length})`;
      if (field === "yy") fields.y = withCentury(digits, spelling.firstYear ?? FIRST_YEAR);
      else fields[field[0]] = field.length === 1 ? `'0' || ${digits}` : digits;
      at += field.length + 1;
    }
    const pattern = `${layout.map((field) => "#".repeat(field.length)).join(MARK)}[ T]*`;
    const rest = `replace(substr(${text}, ${at - 1}), 'T', ' ')`;
    return [
      matches(`(${text} || ' ')`, pattern),
      `${fields.y} || '-' || ${fields.m} || '-' || ${fields.d} || ${rest}`,
    ];
  });
  const withDashes = `substr(${text}, 1, 4) || '-' || substr(${text}, 5, 2) || '-' || substr(${text}, 7)`;
  return firstOf([...branches, [matches(text, "[12]#######"), withDashes]], "NULL", "\n    ");
}

/** A time of day as one on the first day of 1970. */
export const asIsoTime = (text: string, { matches }: Dialect): string =>
  `${firstOf([[matches(text, "#:*"), "'1970-01-01 0'"]], "'1970-01-01 '")} || ${text}`;
