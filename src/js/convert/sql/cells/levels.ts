// A category's code. The lookups come in the order of `schema/read/levels.ts`, which also gives their results.

import type { Label } from "../../../core/types.js";
import { asNumber, NO_LEVEL } from "../../../schema/read/cells.js";
import { levelReader } from "../../../schema/read/levels.js";
import { unseenIsMissing } from "../../../schema/schema.js";
import { type Branch, firstOf, isWritable, lookUp, lowerAscii } from "../syntax.js";
import { type CellSteps, featureName, isDecimal, trimmed } from "./cell.js";
import { plainSteps } from "./plain-number.js";

/** What `lower` may make of a word in its usual cases. In SQLite, and in some locales, it changes only ASCII. */
function lowerForms(word: string): string[] {
  const lower = word.trim().toLowerCase();
  const titled = lower.replace(/(?<![\p{L}\p{M}])\p{L}/gu, (letter) => letter.toUpperCase());
  const cases = [
    word.trim(),
    lower,
    lower.toUpperCase(),
    titled,
    lower.replace(/^./u, (first) => first.toUpperCase()),
  ];
  return cases.flatMap((form) => [form, form.normalize("NFD")]).map(lowerAscii);
}

/** The lowered forms that only one of the words has. */
function uniqueLowerForms(words: string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of words)
    for (const form of new Set(lowerForms(word))) counts.set(form, (counts.get(form) ?? 0) + 1);
  return [...counts.keys()].filter((form) => counts.get(form) === 1);
}

/** Space around a text makes the reader skip its exact lookup. */
const padded = (text: string): string => ` ${text} `;

export const levelSteps: CellSteps = (context) => {
  const { dialect, column, rules, read, cell, first } = context;
  const levels = column.categories as Label[];
  const { missing = NO_LEVEL, booleans = [] } = column.spelling ?? {};
  const [number, text, tidy] = [`number${first}`, `text${first}`, `tidy${first}`];
  const unseen = unseenIsMissing(rules) ? "NULL" : String(levels.length);

  /** A branch for each key that is missing or a level. */
  const branches = <Key>(keys: Key[], write: (key: Key) => string, codeOf: (key: Key) => unknown): Branch[] =>
    [...new Set(keys)].flatMap((key): Branch[] => {
      const code = codeOf(key) as number;
      return code === levels.length ? [] : [[write(key), Number.isNaN(code) ? "NULL" : code]];
    });

  const names = levels.map(String).filter(isWritable);
  const written = [...names, ...missing.filter(isWritable), ""];
  const onlyExact = written.filter((key) => key !== key.trim() || !Object.is(read(key), read(padded(key))));
  // This reader takes no key for missing, since those words count only in their own case, and knows no decimal comma.
  const readNear = levelReader(levels, { booleans, missing: [] }, rules);
  const lowered = uniqueLowerForms([...names, ...booleans.filter(isWritable)]);
  const values = [...levels, ...missing].map(asNumber).filter((value) => value !== undefined);
  const spelt = branches(values.filter(Number.isFinite), dialect.number, (value) =>
    readNear(padded(value.toExponential())),
  );

  const cellText = dialect.cellText(cell);
  const start = { [number]: dialect.cellNumber(cell), [text]: cellText, [tidy]: trimmed(cellText, dialect) };
  const { steps, plain } = plainSteps(start, tidy, context);
  const byValue: Branch[] = [
    [`${text} IS NULL`, "NULL"],
    [
      `${number} IS NOT NULL`,
      lookUp(number, branches([...values, Number.NaN], dialect.number, read), unseen),
    ],
  ];
  if (spelt.length > 0)
    byValue.push([isDecimal(plain, dialect), lookUp(dialect.toDouble(plain), spelt, unseen)]);
  const lookups: [string, Branch[]][] = [
    [text, branches(onlyExact, dialect.text, read)],
    [tidy, branches(written, dialect.text, (key) => read(padded(key)))],
    [`lower(${tidy})`, branches(lowered, dialect.text, (key) => readNear(padded(key)))],
  ];
  const code = lookups.reduceRight(
    (otherwise, [value, found]) => lookUp(value, found, otherwise, "\n    "),
    firstOf(byValue, unseen),
  );
  return [...steps, { [featureName(first)]: `CAST(${code} AS INTEGER)` }];
};
