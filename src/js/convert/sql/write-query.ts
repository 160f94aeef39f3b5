import { CoppiceError, show } from "../../core/errors.js";
import { checkOptions } from "../../core/options.js";
import { locateFeatures } from "../../model/trees/features.js";
import { treeModelParts } from "../../model/trees/model.js";
import { readSection } from "../../model/trees/section/read.js";
import type { TreeModel } from "../../model/trees/types.js";
import type { Schema } from "../../schema/schema.js";
import { featureSteps } from "./cells/features.js";
import type { Dialect } from "./dialects/dialect.js";
import { duckdb } from "./dialects/duckdb.js";
import { postgres } from "./dialects/postgres.js";
import { sqlite } from "./dialects/sqlite.js";
import { marginSteps } from "./margins.js";
import { namer } from "./names.js";
import { SQL_OPTIONS, type SqlOptions } from "./options.js";
import { outputSteps } from "./outputs.js";
import { isWritable, quoteName, type Step } from "./syntax.js";

const DIALECTS = { sqlite, postgres, duckdb };

function checkSqlOptions(options: SqlOptions): void {
  checkOptions("exportSql", options, SQL_OPTIONS);
  for (const option of ["dialect", "table"] as const) {
    if (options?.[option] !== undefined) continue;
    const message = `exportSql needs the option ${show(option)}: ${SQL_OPTIONS[option].expected}.`;
    throw new CoppiceError("INVALID_OPTION", message, { option });
  }
}

function checkSchema({ columns, classes = [], target }: Schema): void {
  const refuse = (what: string, column?: string): never => {
    throw new CoppiceError("UNSUPPORTED_MODEL", `SQL cannot hold ${what}.`, { column });
  };
  for (const { name, type } of columns) {
    if (type === "text") refuse(`the text column ${show(name)}. Exclude it, or use exportJavaScript`, name);
    if (name === "" || !isWritable(name)) refuse(`the name of the column ${show(name)}`, name);
  }
  for (const label of classes) if (!isWritable(String(label))) refuse(`the class ${show(label)}`, target);
}

function checkWidth(steps: Step[], { title, mostValues }: Dialect): void {
  const values = steps.reduce((most, step) => Math.max(most, Object.keys(step).length), 0);
  if (values <= mostValues) return;
  const problem = `The model's columns and outputs need ${values} values at once, and the limit for ${title} is ${mostValues}`;
  throw new CoppiceError("LIMIT_EXCEEDED", `${problem}. Train on fewer columns, or use DuckDB.`);
}

/**
 * The model as one SELECT, with no closing semicolon. It gives the table's columns and `prediction`, and for a
 * classifier also `probability_<label>` for each class. Text columns cannot be exported.
 */
export async function exportSql(model: TreeModel, options: SqlOptions): Promise<string> {
  const { schema, trees } = treeModelParts(model);
  checkSqlOptions(options);
  checkSchema(schema);
  const { columns, target, group } = schema;
  const dialect = DIALECTS[options.dialect];
  const section = readSection(trees);
  const { columnOf } = locateFeatures(columns);
  const levelsOf = (feature: number) => columns[columnOf[feature]].categories?.length;
  const margins = marginSteps(section, { dialect, levelsOf });
  const taken = [...columns.map(({ name }) => name), target ?? "", group ?? ""];
  const outputs = outputSteps(schema, section, dialect, namer(taken, options.prefix ?? "", dialect));
  const steps = [...featureSteps(schema, margins.used, dialect), ...margins.steps, ...outputs.steps];
  checkWidth(steps, dialect);
  const table = [options.schema ?? [], options.table].flat().map(quoteName).join(".");
  return `${dialect.query(table, steps, outputs.added)}\n`;
}
