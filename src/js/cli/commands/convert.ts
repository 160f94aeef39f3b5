import { extname } from "node:path";
import { IMPORT_OPTIONS } from "../../convert/import-model.js";
import { SQL_OPTIONS } from "../../convert/sql/options.js";
import { CoppiceError } from "../../core/errors.js";
import type { OptionsOf } from "../../core/options.js";
import type { TopicModel, TreeModel } from "../../entries/index.js";
import { exportJavaScript, exportLightGbm, exportSql } from "../../entries/interop.js";
import { refuseUsage } from "../failure.js";
import { CONVERT_COMMAND_OPTIONS } from "../flags/options.js";
import { type Arguments, pick, refuseGiven, type Values } from "../flags/parse.js";
import { readModelFile } from "../io/input.js";
import { openModelOutput, openOutput, protectInputs, writeWhole } from "../io/output.js";
import type { Terminal } from "../io/terminal.js";
import { about } from "../messages.js";

type Format = NonNullable<OptionsOf<typeof CONVERT_COMMAND_OPTIONS>["to"]>;

const BY_ENDING: Record<string, Format | undefined> = {
  ".coppice": "coppice",
  ".txt": "lightgbm",
  ".js": "javascript",
  ".mjs": "javascript",
  ".sql": "sql",
};

async function writeSql(model: TreeModel, values: Values, terminal: Terminal): Promise<string> {
  const defaults = {
    dialect: CONVERT_COMMAND_OPTIONS.dialect.default,
    table: CONVERT_COMMAND_OPTIONS.table.default,
  };
  const options = { ...defaults, ...pick(values, SQL_OPTIONS) };
  const query = await exportSql(model, options);
  if (values.dialect === undefined || values.table === undefined)
    terminal.note(`The query is for --dialect ${options.dialect} and --table ${options.table}.`);
  return query;
}

function convert(model: TreeModel | TopicModel, to: Format, values: Values, terminal: Terminal) {
  if (to === "coppice") return model.save();
  if (model.kind === "topics")
    throw new CoppiceError("UNSUPPORTED_MODEL", `It holds topics, and only trees can be written for ${to}.`);
  if (to === "sql") return writeSql(model, values, terminal);
  return to === "lightgbm" ? exportLightGbm(model) : exportJavaScript(model);
}

export async function runConvert({ operands: [file], values }: Arguments, terminal: Terminal): Promise<void> {
  const { out = "-", to = BY_ENDING[extname(out).toLowerCase()] } = pick(values, CONVERT_COMMAND_OPTIONS);
  if (!to) refuseUsage(`convert needs --to, which is ${CONVERT_COMMAND_OPTIONS.to.expected}.`);
  if (to !== "sql") refuseGiven(values, SQL_OPTIONS, "is for --to sql");
  protectInputs(out, [file]);
  const model = await readModelFile(file, pick(values, IMPORT_OPTIONS));
  const output = await (to === "coppice" ? openModelOutput(out) : openOutput(out));
  await writeWhole(
    output,
    await about<string | Uint8Array>(file, () => convert(model, to, values, terminal)),
  );
}
