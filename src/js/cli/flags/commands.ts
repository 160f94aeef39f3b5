// What each command takes. Its flags are the entries of the tables of options that it lists here.

import { IMPORT_OPTIONS } from "../../convert/import-model.js";
import { SQL_OPTIONS } from "../../convert/sql/options.js";
import type { OptionTable } from "../../core/options.js";
import { INTERVAL_OPTIONS, ROW_OPTIONS } from "../../model/trees/options.js";
import { CSV_OPTIONS, WORKBOOK_OPTIONS } from "../../readers/table/options.js";
import { RUN_OPTIONS } from "../../runtime/options.js";
import { TEXT_OPTIONS } from "../../text/build/options.js";
import { TOPIC_OPTIONS } from "../../topics/options.js";
import { DATA_OPTIONS } from "../../trees/options/data.js";
import { LEARNERS } from "../../trees/options/learners.js";
import {
  CONVERT_COMMAND_OPTIONS,
  EVERY_COMMAND_OPTIONS,
  PREDICT_COMMAND_OPTIONS,
  SAVING_COMMAND_OPTIONS,
  TEXT_COMMAND_OPTIONS,
  TOPICS_COMMAND_OPTIONS,
  TRAIN_COMMAND_OPTIONS,
} from "./options.js";

export interface Command {
  summary: string;
  operands: ("MODEL" | "FILE")[];
  example: string;
  /** The flags, under their headings in the help. */
  groups: Record<string, OptionTable>;
}

/** These take objects of a program. The options inside `text` are flags of their own. */
const NOT_FLAGS = ["signal", "finishEarly", "onProgress", "like", "text"];

/** Keeps each option in the first group that has it, so a command's own form of one replaces the API's. */
function grouped(groups: Command["groups"]): Command["groups"] {
  const taken = new Set(NOT_FLAGS);
  return Object.fromEntries(
    Object.entries(groups).map(([heading, table]) => {
      const entries = Object.entries(table).filter(([name]) => !taken.has(name));
      for (const [name] of entries) taken.add(name);
      return [heading, Object.fromEntries(entries)];
    }),
  );
}

export const READING_FLAGS = { ...CSV_OPTIONS, ...WORKBOOK_OPTIONS };
export const LEARNER_FLAGS: OptionTable = Object.assign(
  {},
  ...Object.values(LEARNERS).map(({ takes }) => takes),
);
export const ROLE_FLAGS = {
  target: DATA_OPTIONS.target,
  weight: DATA_OPTIONS.weight,
  group: DATA_OPTIONS.group,
};
const { json: _, ...WITHOUT_JSON } = EVERY_COMMAND_OPTIONS;

export const COMMANDS = {
  train: {
    summary: "Trains a model that predicts one column from the others.",
    operands: ["FILE"],
    example: "sales.xlsx --target price --out model.coppice",
    groups: grouped({
      Main: { target: DATA_OPTIONS.target, ...SAVING_COMMAND_OPTIONS, ...TRAIN_COMMAND_OPTIONS },
      // The reader's rule for types also checks each of them.
      Columns: { ...DATA_OPTIONS, types: CSV_OPTIONS.types },
      Learning: LEARNER_FLAGS,
      "Columns of text": TEXT_OPTIONS,
      "Reading the file": READING_FLAGS,
      General: { ...RUN_OPTIONS, ...EVERY_COMMAND_OPTIONS },
    }),
  },
  evaluate: {
    summary: "Scores a model on rows whose answers are known.",
    operands: ["MODEL", "FILE"],
    example: "model.coppice test.csv",
    groups: grouped({
      Main: { ...ROLE_FLAGS, ...ROW_OPTIONS, ...TEXT_COMMAND_OPTIONS },
      "Reading the file": READING_FLAGS,
      General: { ...RUN_OPTIONS, ...EVERY_COMMAND_OPTIONS },
    }),
  },
  predict: {
    summary: "Writes a file's rows with a prediction added to each.",
    operands: ["MODEL", "FILE"],
    example: "model.coppice new.csv > scored.csv",
    groups: grouped({
      Main: { ...PREDICT_COMMAND_OPTIONS, ...INTERVAL_OPTIONS, ...ROW_OPTIONS, ...TEXT_COMMAND_OPTIONS },
      "Reading the file": READING_FLAGS,
      General: EVERY_COMMAND_OPTIONS,
    }),
  },
  topics: {
    summary: "Finds the themes in a column of text.",
    operands: ["FILE"],
    example: "reviews.csv --column body --out topics.coppice",
    groups: grouped({
      Main: { ...TEXT_COMMAND_OPTIONS, ...SAVING_COMMAND_OPTIONS, ...TOPICS_COMMAND_OPTIONS },
      Learning: TOPIC_OPTIONS,
      Words: TEXT_OPTIONS,
      "Reading the file": READING_FLAGS,
      General: { ...RUN_OPTIONS, ...EVERY_COMMAND_OPTIONS },
    }),
  },
  inspect: {
    summary: "Describes a model.",
    operands: ["MODEL"],
    example: "model.coppice",
    groups: { General: EVERY_COMMAND_OPTIONS },
  },
  convert: {
    summary: "Writes a model for coppice, LightGBM, JavaScript or SQL.",
    operands: ["MODEL"],
    example: "model.json --to coppice --out model.coppice",
    groups: grouped({
      Main: { ...CONVERT_COMMAND_OPTIONS, ...IMPORT_OPTIONS },
      "More for SQL": SQL_OPTIONS,
      General: WITHOUT_JSON,
    }),
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export const flagsOf = ({ groups }: Command): OptionTable => Object.assign({}, ...Object.values(groups));

const OPTION_NAMES = new Set(Object.values(COMMANDS).flatMap((command) => Object.keys(flagsOf(command))));

/** Whether any command has a flag for the option. */
export const hasFlag = (option: string): boolean => OPTION_NAMES.has(option);
