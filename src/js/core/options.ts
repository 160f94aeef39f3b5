// How options are declared and checked.
//
// Each set of options is one exported table, named `..._OPTIONS`, with entries such as:
//
//   /** The most bins for a number. */
//   bins: option(integer(2, MAX_BINS), { default: 255, aliases: ["max_bin"] }),
//
// `OptionsOf` makes the public type from the table, `checkOptions` checks a caller's values against it, and
// pkg-scripts/option-docs.js writes the docs' tables. The comment is the description, in editors and in the
// docs. A default that is not one fixed value is described there too, after a `@default` tag.

import { CoppiceError, show } from "./errors.js";
import type { ColumnType } from "./types.js";

/** What a value must be: as a test, in words, and as the type `T`. */
export interface Rule<T = unknown> {
  expected: string;
  accepts(value: unknown): boolean;
  /** Never set. It only carries `T` for `OptionsOf`. */
  type?: T;
}

interface Details {
  /** Other libraries' names for the option. They are refused, with a message that suggests ours. */
  aliases?: readonly string[];
  /** A tree learner's option that is turned into other fields of `trainTrees`, and not passed on by name. */
  translated?: true;
}

export interface Option<T = unknown> extends Rule<T>, Details {
  default?: T;
  /** For the types and the docs. The function that takes the option checks that it is there. */
  required?: true;
}

export type OptionTable = Record<string, Option>;

/** Declares an option. */
export function option<T, const Default extends T>(
  rule: Rule<T>,
  details: Details & { default: Default },
): Option<T> & { default: Default };
export function option<T>(
  rule: Rule<T>,
  details: Details & { required: true },
): Option<T> & { required: true };
export function option<T>(rule: Rule<T>, details?: Details): Option<T>;
export function option(rule: Rule, details?: Details): Option {
  return { ...rule, ...details };
}

type ValueOf<R> = R extends Rule<infer T> ? T : never;

/** What a caller may pass for a table's options. Mapping over its keys keeps their comments in editors. */
export type OptionsOf<Table> = {
  [Name in keyof Table as Table[Name] extends { required: true } ? never : Name]?: ValueOf<Table[Name]>;
};

/** What a caller must pass: the `required` options, which `OptionsOf` leaves out. */
export type RequiredOf<Table> = {
  [Name in keyof Table as Table[Name] extends { required: true } ? Name : never]: ValueOf<Table[Name]>;
};

export const rule = <T>(expected: string, accepts: (value: unknown) => boolean): Rule<T> => ({
  expected,
  accepts,
});

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether `list` is an array whose items all have one of the `types` that `typeof` names. */
export const isListOf = (list: unknown, ...types: string[]): boolean =>
  Array.isArray(list) && list.every((item) => types.includes(typeof item));

/** A finite number that passes `test`. */
export const numberWhere = (expected: string, test: (value: number) => boolean): Rule<number> =>
  rule(expected, (value) => Number.isFinite(value) && test(value as number));

export const integer = (min: number, max: number): Rule<number> =>
  numberWhere(`a whole number from ${min} to ${max}`, (n) => Number.isInteger(n) && n >= min && n <= max);

export const oneOf = <const Choices extends unknown[]>(...choices: Choices): Rule<Choices[number]> =>
  rule(choices.map(show).join(" or "), (value) => choices.includes(value));

export const either = <Rules extends Rule[]>(...rules: Rules): Rule<ValueOf<Rules[number]>> =>
  rule(rules.map((one) => one.expected).join(" or "), (value) => rules.some((one) => one.accepts(value)));

export const ofType = <T>(type: "string" | "boolean" | "number" | "function"): Rule<T> =>
  rule(`a ${type}`, (value) => typeof value === type);

export const aString = ofType<string>("string");
export const aBoolean = ofType<boolean>("boolean");
export const aShare = numberWhere("a number above 0 and at most 1", (share) => share > 0 && share <= 1);
export const aColumnType: Rule<ColumnType> = oneOf("number", "category", "date", "time", "text");

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(previous[j] + (a[i] === b[j] ? 0 : 1), previous[j + 1] + 1, next[j] + 1));
    }
    previous = next;
  }
  return previous[b.length];
}

/** ` Did you mean "x"?` for the nearest of `names`, or nothing if none is near. */
export function suggestion(name: string, names: Iterable<string>): string {
  const plain = (text: string): string =>
    text
      .slice(0, 64)
      .toLowerCase()
      .replace(/[\s_-]/g, "");
  const wanted = plain(name);
  let nearest: string | undefined;
  let least = Math.max(2, wanted.length / 2);
  for (const candidate of names) {
    const distance = editDistance(wanted, plain(candidate));
    if (distance <= least) [nearest, least] = [candidate, distance - 1];
  }
  return nearest === undefined ? "" : ` Did you mean ${show(nearest)}?`;
}

/**
 * Refuses unknown options and wrong values. `undefined` counts as not given.
 * `owner` is the function or option that takes them.
 */
export function checkOptions(owner: string, options: unknown, table: OptionTable): void {
  if (options === undefined) return;
  if (!isRecord(options)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `The options of ${owner} must be an object, not ${show(options)}.`,
    );
  }
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(table, name)) {
      const known = Object.keys(table);
      const meant = known.find((ours) => table[ours].aliases?.includes(name)) ?? name;
      const hint = suggestion(meant, known) || ` It takes ${known.join(", ")}.`;
      throw new CoppiceError("INVALID_OPTION", `${owner} has no option ${show(name)}.${hint}`, {
        option: name,
      });
    }
    if (!table[name].accepts(value)) {
      const message = `The option ${show(name)} of ${owner} must be ${table[name].expected}, not ${show(value)}.`;
      throw new CoppiceError("INVALID_OPTION", message, { option: name });
    }
  }
}
