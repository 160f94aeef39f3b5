// node pkg-scripts/option-docs.js [--check]
//
// Writes the docs' tables of options from their declarations. A page asks for one with these two lines:
//
//   <!-- options: DATA_OPTIONS -->
//   <!-- end of options -->
//
// With `flags:` in place of `options:`, the table has the names that the command line takes.
// --check writes nothing, and fails if a table is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { importSources } from "./import-sources.js";
import { asCode, readTables } from "./option-tables.js";
import { filesIn, root } from "./shell.js";

const MARKED = /(<!-- (options|flags): (\w+) -->\n).*?(<!-- end of options -->)/gs;
const HEADER = ["Option", "Accepts", "Default", "Meaning"];

/**
 * A table under `HEADER`, with its columns padded as the formatter pads them.
 * @param {string[][]} rows
 */
function markdownTable(rows) {
  const body = rows.map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = HEADER.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column].length)),
  );
  return [HEADER, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |\n`)
    .join("");
}

/** @param {import("./option-tables.js").Entry} entry */
function cellsOf({ name, expected, default: fixed, required, comment }) {
  const [meaning, described] = comment.split(" @default ");
  if (fixed !== undefined && described) throw new Error(`${name} has both a default and a @default tag.`);
  const accepts = expected
    .replace(/"[^"]*"|\{.*?\}|\bfalse\b/g, "`$&`")
    .replace(/\d{5,}/g, (digits) => Number(digits).toLocaleString("en"));
  const byDefault = fixed !== undefined ? `\`${asCode(fixed)}\`` : required ? "required" : (described ?? "");
  return [`\`${name}\``, accepts, byDefault, meaning];
}

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
const tables = await readTables();
const { flagOf } = await importSources(["src/js/cli/flags/names.ts"]);

for (const page of filesIn("docs", ".md")) {
  const before = readFileSync(join(root, page), "utf8");
  const after = before.replace(MARKED, (_, opening, form, name, closing) => {
    if (!tables[name]) throw new Error(`${page} asks for ${name}, which no file of src/js exports.`);
    const entries = tables[name].entries.map((entry) =>
      form === "flags" ? { ...entry, name: flagOf(entry.name) } : entry,
    );
    return `${opening}\n${markdownTable(entries.map(cellsOf))}\n${closing}`;
  });
  if (after === before) continue;
  if (values.check) {
    console.error(`A table of options in ${page} is out of date. Run: node pkg-scripts/option-docs.js`);
    process.exitCode = 1;
  } else writeFileSync(join(root, page), after);
}
