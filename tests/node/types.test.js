// Compiles tests/types and the snippets of docs/ as a user's strict project would, in one run of tsc.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snippetsOf } from "../support/doc-snippets.js";
import { scratchFolder } from "../support/scratch.js";
import { projectRoot } from "../support/server.js";

const inProject = (path) => join(projectRoot, path);
const captures = (text, pattern) => Array.from(text.matchAll(pattern), ([, captured]) => captured);

const { exports } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
const entries = Object.entries(exports)
  .filter(([, { types }]) => types)
  .map(([path, { types }]) => ({ entry: `coppice${path.slice(1)}`, types }));
const entryOf = new Map();
for (const { entry } of entries)
  for (const name of Object.keys(await import(entry))) entryOf.set(name, entry);

/** What a page's snippets use beyond docs-context.d.ts, by name. */
function contextOf(page) {
  const kind = page.startsWith("topic") ? "TopicModel" : "TreeModel";
  const context = new Map([...entryOf].map(([name, entry]) => [name, `import { ${name} } from "${entry}";`]));
  context.set("model", `declare const model: import("coppice").${kind};`);
  if (page !== "architecture.md") return context;
  const internal = { option: "options", integer: "options", MAX_BINS: "limits" };
  for (const [name, file] of Object.entries(internal))
    context.set(name, `import { ${name} } from "./node_modules/coppice/dist/types/core/${file}.js";`);
  return context;
}

/** A snippet as a module, at the lines that it has in its page, so that a message points there. */
function moduleOf(page, { code, line }) {
  const declares = (name) => new RegExp(`(const|let) ${name}\\b|import \\{[^}]*\\b${name}\\b`).test(code);
  const context = [...contextOf(page)].filter(([name]) => !declares(name)).map(([, statement]) => statement);
  return `${"\n".repeat(line - 1)}${code}${context.join("\n")}\n`;
}

/** Imports every name of every entry, types too. An entry's declarations only pass names on. */
function importAll() {
  const sources = entries.flatMap(({ entry, types }) => {
    const lists = captures(readFileSync(inProject(types), "utf8"), /\{(.*?)\}/gs);
    return lists.flatMap((list) => captures(list, /(\w+)\s*(?:,|$)/g)).map((name) => [name, entry]);
  });
  return [...new Map(sources)].map(([name, entry]) => `import { ${name} } from "${entry}";`);
}

/**
 * Puts each declaration of the API reference in a namespace, where other names are the package's own. The real
 * export must fit the declaration, and have each of its members.
 */
function referenceModule() {
  const declarations = snippetsOf("api.md").flatMap(({ code }) => code.split(/^(?=\w)/m));
  const overloads = new Map();
  for (const text of declarations) {
    const [, keyword, name] = text.match(/^(\w+) (\w+)/);
    const type = keyword === "function" ? `typeof ${name}` : name;
    overloads.set(type, [...(overloads.get(type) ?? []), text]);
  }
  const checks = [...overloads].map(([type, texts]) => {
    const documented = type.replace(/\w+$/, "documented_$&.$&");
    return `declare namespace documented_${type.split(" ").at(-1)} { ${texts.join("")} }
      (real: ${type}, key: keyof ${documented}): [${documented}, keyof ${type}] => [real, key];`;
  });
  return [...importAll(), ...checks].join("\n");
}

const MISSPELT = `import { trainBoostedTrees } from "coppice";
declare const rows: { price: number; bedrooms: number }[];
await trainBoostedTrees(rows, { target: "pirce" });
await trainBoostedTrees(rows, { target: "price", features: ["bedroom"] });
await trainBoostedTrees(rows, { target: "price", types: { bedroom: "category" } });
`;

/** Gives the compiler's messages. The package is copied, so that only its exports can be named. */
function compile(files) {
  const folder = scratchFolder();
  cpSync(inProject("tests/types"), folder, { recursive: true });
  for (const path of ["package.json", "dist/types"])
    cpSync(inProject(path), join(folder, "node_modules/coppice", path), { recursive: true });
  for (const name of ["@types", "@uwdata", "apache-arrow"])
    symlinkSync(inProject(`node_modules/${name}`), join(folder, "node_modules", name));
  for (const [name, text] of [...files, ["package.json", '{ "type": "module" }']])
    writeFileSync(join(folder, name), text);
  const tsc = inProject("node_modules/.bin/tsc");
  const { stdout, error } = spawnSync(tsc, ["--pretty", "false"], { cwd: folder, encoding: "utf8" });
  assert.ifError(error);
  // A syntax error stops the compiler before it checks any type.
  assert.doesNotMatch(stdout, /error TS1\d{3}:/);
  return stdout.split(/\n(?=\S)/);
}

const snippets = readdirSync(inProject("docs"))
  .filter((page) => page.endsWith(".md") && page !== "api.md")
  .flatMap((page) => snippetsOf(page).map((one) => [`${page}-${one.line}.ts`, moduleOf(page, one)]));
const messages = compile([...snippets, ["reference.ts", referenceModule()], ["misspelt.ts", MISSPELT]]);
const messagesOf = (file) => messages.filter((message) => file.test(message));
const assertCompiles = (file) => assert.equal(messagesOf(file).join("\n"), "");

test("the cases of tests/types compile, or fail where they say so", () => {
  assertCompiles(/^(?!misspelt\.ts|reference\.ts|[\w-]+\.md-)/);
});

test("every snippet of the docs compiles", () => {
  assert.ok(snippets.length > 30);
  assertCompiles(/^[\w-]+\.md-/);
});

test("the package has what the API reference declares", () => assertCompiles(/^reference\.ts/));

test("the message for a misspelt column suggests the right one", () => {
  const [target, feature, type] = messagesOf(/^misspelt\.ts/);
  assert.match(target, /Type '"pirce"' is not assignable to type .*Did you mean '"price"'\?/);
  assert.match(feature, /Type '"bedroom"' is not assignable to type .*Did you mean '"bedrooms"'\?/);
  assert.match(type, /'bedroom' does not exist in type .*Did you mean to write 'bedrooms'\?/);
});
