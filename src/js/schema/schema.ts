import type { Spelling } from "../core/spelling.js";
import type { ColumnType, Label, Task } from "../core/types.js";
import type { TokenizerSpec } from "../text/read/words.js";

/**
 * A date gives the trees its time in milliseconds, and then by its own clock its month (1-12), weekday (0 is
 * Sunday), hour, day of the month and day of the year. The last counts 29 February in every year.
 */
export const DATE_PARTS = ["time", "month", "weekday", "hour", "day", "yearday"] as const;
export type DatePart = (typeof DATE_PARTS)[number];

/** One of the user's columns. It becomes one or more consecutive features of the trees. */
export interface SchemaColumn {
  name: string;
  type: ColumnType;
  /** Whether it had missing values in training, so that a row may leave its key out. */
  optional?: boolean;
  /** Whether training rows left its key out, so that a whole table may. */
  omitted?: true;
  spelling?: Spelling;
  /** For a date: how many of `DATE_PARTS` it has, if not all. */
  parts?: number;
  /** The least and greatest finite values in training. This and `missingShare` are only for `check`. */
  range?: [number, number];
  missingShare?: number;
  /**
   * For a category: the level of each code. Any other level has the code after the last. An imported model may
   * have no levels, and then takes codes.
   */
  categories?: Label[];
  /** For text: a feature for each word, holding its count. A word that a boosted model's trees do not use is empty. */
  vocabulary?: string[];
  tokenizer?: TokenizerSpec;
}

/** How a table becomes features. Models and datasets carry it as JSON. */
export interface Schema {
  columns: SchemaColumn[];
  task: Task;
  target?: string;
  targetSpelling?: Spelling;
  /** The width of a training table without names, if the features were not all its columns in order. */
  width?: number;
  /** In ranking, the column that held the queries. */
  group?: string;
  classes?: Label[];
  /** Of two classes, the index of the positive one, if either is. */
  positive?: number;
  /** The positive class is predicted from this probability up. */
  threshold?: number;
  /** The parameters of the quantile and Tweedie losses, kept so that training can be continued. */
  quantile?: number;
  tweediePower?: number;
  /**
   * The library that the columns came from. Its levels match exactly, codes in a matrix reach the trees
   * as they are, and for XGBoost an entry that a sparse matrix leaves out is missing.
   */
  imported?: "xgboost" | "lightgbm";
  /**
   * Set where training was under file format 1, which recorded no spellings: a frame's own reading of its cells
   * holds, dates are in UTC, an unseen level is missing, and a table may lack any `optional` column.
   */
  cellRules?: 1;
}

export function featureCount(column: SchemaColumn): number {
  if (column.type === "date") return column.parts ?? DATE_PARTS.length;
  return column.type === "text" ? (column.vocabulary?.length ?? 0) : 1;
}

export const totalFeatures = (columns: readonly SchemaColumn[]): number =>
  columns.reduce((total, column) => total + featureCount(column), 0);

/** The value of a feature for which a `Csr` has no entry. XGBoost takes it as missing. */
export const absentEntry = ({ imported }: Schema): number => (imported === "xgboost" ? Number.NaN : 0);

/** What bears on the reading of every column. */
export type Rules = Pick<Schema, "imported" | "cellRules">;

export const unseenIsMissing = ({ imported, cellRules }: Rules): boolean => !!(imported ?? cellRules);

/** The key under which a tree model has its schema. `readCsv` reads it without loading the model's code. */
export const SCHEMA = Symbol.for("coppice.schema");
