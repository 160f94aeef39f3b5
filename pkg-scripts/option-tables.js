// Reads the tables of options in src/js, which src/js/core/options.ts describes.
// Rules and defaults come from running the source, and descriptions from parsing it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { parseSync } from "vite";
import { importSources } from "./import-sources.js";
import { filesIn, root } from "./shell.js";

/**
 * @typedef {import("../src/js/core/options.js").Option & { name: string, comment: string }} Entry
 * @typedef {{ file: string, entries: Entry[] }} Table
 */

/** @param {string} file */
const read = (file) => readFileSync(join(root, file), "utf8");

/**
 * Finds the entries of each exported `..._OPTIONS` table in a .ts or .d.ts file, with their comments.
 * @param {string} file
 */
function findEntries(file) {
  const text = read(file);
  if (!text.includes("_OPTIONS")) return [];
  const { program, comments } = parseSync(file, text);
  const variables = program.body.flatMap((node) =>
    node.type === "ExportNamedDeclaration" && node.declaration?.type === "VariableDeclaration"
      ? node.declaration.declarations
      : [],
  );
  return variables.flatMap(({ id, init }) => {
    if (id.type !== "Identifier" || !id.name.endsWith("_OPTIONS")) return [];
    // In a declaration file, the table is a type and not a value.
    const table = init ?? id.typeAnnotation?.typeAnnotation;
    /** @type {{ start: number, key?: any }[]} */
    const members =
      table?.type === "ObjectExpression"
        ? table.properties
        : table?.type === "TSTypeLiteral"
          ? table.members
          : [];
    return members.map(({ start, key }) => {
      const comment = comments.findLast(({ end }) => end <= start);
      if (!key || !comment?.value.startsWith("*") || text.slice(comment.end, start).trim() !== "") {
        const line = text.slice(0, start).split("\n").length;
        throw new Error(`${file}:${line}: each entry of ${id.name} needs a name and a /** description */.`);
      }
      return { table: id.name, name: String(key.name), comment };
    });
  });
}

/** Every table, by its name. */
export async function readTables() {
  const found = filesIn("src/js", ".ts").flatMap((file) =>
    findEntries(file).map((entry) => ({ ...entry, file })),
  );
  const values = await importSources([...new Set(found.map(({ file }) => file))]);
  /** @type {Record<string, Table>} */
  const tables = {};
  for (const { file, table, name, comment } of found) {
    tables[table] ??= { file, entries: [] };
    if (!values[table]) throw new Error(`Two files export a table named ${table}.`);
    const words = comment.value
      .replace(/^\s*\*/gm, "")
      .trim()
      .split(/\s+/);
    tables[table].entries.push({ ...values[table][name], name, comment: words.join(" ") });
  }
  return tables;
}

/**
 * A fixed default as it is written in code.
 * @param {unknown} value
 */
export const asCode = (value) => (typeof value === "string" ? JSON.stringify(value) : inspect(value));

/** Adds each fixed default to its option's comment in dist/types, so that editors show it. */
export async function addDefaultsToDeclarations() {
  const tables = await readTables();
  for (const source of new Set(Object.values(tables).map(({ file }) => file))) {
    // The command line has no declarations.
    if (source.startsWith("src/js/cli/")) continue;
    const file = source.replace("src/js", "dist/types").replace(/\.ts$/, ".d.ts");
    let text = read(file);
    // From the end, so that the positions of earlier comments hold.
    for (const { table, name, comment } of findEntries(file).reverse()) {
      const entry = tables[table].entries.find((entry) => entry.name === name);
      if (entry?.default === undefined) continue;
      const lines = ["/**", ` * ${entry.comment}`, ` * @default ${asCode(entry.default)}`, " */"];
      text = text.slice(0, comment.start) + lines.join("\n    ") + text.slice(comment.end);
    }
    writeFileSync(join(root, file), text);
  }
}
