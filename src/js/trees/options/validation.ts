// The options that say which rows are scored and not learned from.

import { MAX_FOLDS } from "../../core/limits.js";
import { integer, type OptionsOf, oneOf, option, type RequiredOf, rule } from "../../core/options.js";
import type { Table } from "../../core/types.js";
import { aboveZeroBelowOne, aColumn, anObject } from "./rules.js";

export const HELD_OUT_FRACTION_OPTIONS = {
  /** The share of the rows to hold out. */
  fraction: option(aboveZeroBelowOne, { required: true }),
  /** Which rows. A random share is stratified. With `time`, it is always the newest. */
  take: option(oneOf("random", "last"), { default: "random" }),
};

export const HELD_OUT_TABLE_OPTIONS = {
  /** The rows to score in each round. */
  table: option(
    rule<Table>("a table", (table) => typeof table === "object"),
    { required: true },
  ),
  /**
   * The targets of `table`.
   * @default the column that training names
   */
  target: option(aColumn),
  /**
   * The weights of `table`.
   * @default the column that training names
   */
  weight: option(aColumn),
  /**
   * The queries of `table`.
   * @default the column that training names
   */
  group: option(aColumn),
};

export interface HeldOutTable
  extends RequiredOf<typeof HELD_OUT_TABLE_OPTIONS>,
    OptionsOf<typeof HELD_OUT_TABLE_OPTIONS> {}

// The fraction's type is spelled out, since a user's compiler cannot name a type that the package does not
// export.
export const aValidation = anObject<{ fraction: number; take?: "random" | "last" } | HeldOutTable>(
  "{ fraction } or { table }",
);

export const SPLIT_OPTIONS = {
  /** The share of the rows that `splitRows` puts in `test`. */
  fraction: option(aboveZeroBelowOne, { default: 0.2, aliases: ["test_size"] }),
};

export const FOLD_OPTIONS = {
  /** How many parts `crossValidate` splits the rows into. */
  folds: option(integer(2, MAX_FOLDS), { default: 5, aliases: ["cv", "k", "nfold", "n_splits"] }),
};
