// The options that only the command line has, or that it takes in another form than the API does.

import { SQL_OPTIONS } from "../../convert/sql/options.js";
import { MAX_FOLDS } from "../../core/limits.js";
import { aBoolean, aString, either, integer, isRecord, oneOf, option, rule } from "../../core/options.js";
import { TOPIC_OPTIONS } from "../../topics/options.js";
import { aboveZeroBelowOne } from "../../trees/options/rules.js";
import { FOLD_OPTIONS, SPLIT_OPTIONS } from "../../trees/options/validation.js";

const aFile = rule<string>("a file's name", (value) => typeof value === "string" && value !== "");
/** A share or a setting that is mistyped must not be taken for a file. */
const aTableFile = rule<string>(
  "a file's name",
  (value) => aFile.accepts(value) && !/^[\d.%]+$|^\{|^(?:fraction|take)=/.test(value as string),
);
const aFraction = rule<{ fraction: number; take?: "random" | "last" }>(
  "fraction=SHARE,take=last",
  (value) => isRecord(value) && "fraction" in value,
);

export const EVERY_COMMAND_OPTIONS = {
  /** Writes the result as JSON. */
  json: option(aBoolean),
  /** Shows no progress and no warnings. */
  quiet: option(aBoolean),
  /** Lists the command's flags. */
  help: option(aBoolean),
};

export const SAVING_COMMAND_OPTIONS = {
  /**
   * Where to save the model.
   * @default it is not saved
   */
  out: option(aFile, { aliases: ["output", "save"] }),
  /** A saved model to go on from. */
  continueFrom: option(aFile),
};

export const TRAIN_COMMAND_OPTIONS = {
  /** Boosted trees are the most accurate on most tables. A GAM has one shape for each column. */
  learner: option(oneOf("boosted", "forest", "gam"), { default: "boosted", aliases: ["model", "algorithm"] }),
  /** Rows that training scores and does not learn from: a share of the table, or another file. */
  validation: option(either(aboveZeroBelowOne, aTableFile, aFraction)),
  /** Trains a second model for the held-out score. `--no-score` saves that time. */
  score: option(aBoolean, { default: true }),
  /** Saves the model that was scored, which has not learned from the held-out rows. No second one is trained. */
  holdOut: option(aBoolean),
  /** The share of the rows that the score holds out. */
  fraction: option(SPLIT_OPTIONS.fraction),
  /** Scores by cross-validation with this many folds, which is steadier on a small table. */
  folds: option(integer(2, MAX_FOLDS), { aliases: FOLD_OPTIONS.folds.aliases }),
};

export const TEXT_COMMAND_OPTIONS = {
  /**
   * The column that holds the documents of a topic model.
   * @default the one that the model was trained on, or the file's only column of text
   */
  column: option(aString),
};

export const TOPICS_COMMAND_OPTIONS = {
  /** How many topics to find. `"auto"` chooses up to 100. */
  topics: option(TOPIC_OPTIONS.topics, { default: "auto" }),
};

export const PREDICT_COMMAND_OPTIONS = {
  /**
   * Where to write the rows. A name that ends in `.json` implies `--json`.
   * @default standard output
   */
  out: option(aFile, { aliases: ["output"] }),
  /** Adds the columns that moved each prediction most, and by how much. */
  explain: option(aBoolean),
  /** How many columns to name for each row. It implies `--explain`. */
  top: option(integer(1, 1000), { default: 3 }),
  /** Adds bounds for a regression's target. `--level` implies it. */
  interval: option(aBoolean),
  /** Puts no `'` before a cell that a spreadsheet would run as a formula. */
  keepFormulas: option(aBoolean),
};

export const CONVERT_COMMAND_OPTIONS = {
  /**
   * The format to write.
   * @default by the ending of `--out`: .coppice, .txt, .js, .mjs or .sql
   */
  to: option(oneOf("coppice", "lightgbm", "javascript", "sql"), { aliases: ["format"] }),
  /**
   * Where to write the model.
   * @default standard output
   */
  out: option(aFile, { aliases: ["output"] }),
  /** For SQL: the database that will run the query. */
  dialect: option(SQL_OPTIONS.dialect, { default: "sqlite" }),
  /** For SQL: the table or view to predict. */
  table: option(SQL_OPTIONS.table, { default: "data" }),
};
