import { type OptionsOf, oneOf, option, type RequiredOf, rule } from "../../core/options.js";
import { isWritable } from "./syntax.js";

const aName = rule<string>(
  "a name",
  (value) => typeof value === "string" && value !== "" && isWritable(value),
);

export const SQL_OPTIONS = {
  /** The database that will run the query. */
  dialect: option(oneOf("sqlite", "postgres", "duckdb"), { required: true }),
  /** The table or view to predict. It is quoted for you, so write it as the database has it. */
  table: option(aName, { required: true }),
  /** The table's schema, or in SQLite its attached database. */
  schema: option(aName),
  /** Goes before the name of each added column, for a table that has such names already. */
  prefix: option(aName),
};

export interface SqlOptions extends OptionsOf<typeof SQL_OPTIONS>, RequiredOf<typeof SQL_OPTIONS> {}
