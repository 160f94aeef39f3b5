// Cuts the code that `exportJavaScript` writes into declarations, so that a module gets only those that it needs.
import { parseSync, Visitor } from "vite";

/** @typedef {ReturnType<typeof parseSync>["program"]} Program */
/** @typedef {Program["body"][number]} Statement */

/**
 * The names that a statement reads as variables, and those that it reads as properties.
 * @param {Program} program
 * @param {Statement} statement
 */
function namesIn(program, statement) {
  const [variables, properties, keys] = [new Set(), new Set(), new Set()];
  /** @param {{ computed: boolean, key: unknown }} member */
  const skipKey = ({ computed, key }) => void (computed || keys.add(key));
  new Visitor({
    MethodDefinition: skipKey,
    PropertyDefinition: skipKey,
    MemberExpression({ computed, property }) {
      if (computed || property.type !== "Identifier") return;
      properties.add(property.name);
      keys.add(property);
    },
    Property({ computed, shorthand, key }) {
      if (!computed && !shorthand) keys.add(key);
    },
    Identifier(node) {
      if (!keys.has(node)) variables.add(node.name);
    },
  }).visit({ ...program, body: [statement] });
  return { variables, properties };
}

/**
 * Drops the methods that nothing calls, such as those that read whole tables. esbuild keeps a class whole.
 * @param {string} code
 */
function withoutUnusedMethods(code) {
  const { program } = parseSync("runtime.js", code);
  const used = new Set(program.body.flatMap((statement) => [...namesIn(program, statement).properties]));
  /** @type {{ start: number, end: number }[]} */
  const unused = [];
  new Visitor({
    MethodDefinition(method) {
      const { kind, key, computed } = method;
      if (kind === "method" && !computed && key.type === "Identifier" && !used.has(key.name))
        unused.push(method);
    },
  }).visit(program);
  const upToComment = /(?:\s*\/\*\*(?:(?!\*\/).)*\*\/)?\s*$/s;
  return unused.reduceRight(
    (text, { start, end }) => text.slice(0, start).replace(upToComment, "") + text.slice(end),
    code,
  );
}

/** @param {Statement} statement */
function declaredName(statement) {
  if (statement.type === "FunctionDeclaration") return statement.id?.name;
  const [first, second] = statement.type === "VariableDeclaration" ? statement.declarations : [];
  return first?.id.type === "Identifier" && !second ? first.id.name : undefined;
}

/**
 * esbuild gives no local variable the name of a top-level one, so names alone say what uses what.
 * @param {string} bundled an unminified ES module that imports nothing
 * @returns {typeof import("#export-runtime").default}
 */
export function cutIntoDeclarations(bundled) {
  const code = withoutUnusedMethods(bundled).replaceAll("/* @__PURE__ */ ", "");
  const { program, module } = parseSync("runtime.js", code);
  for (const { exportName, localName } of module.staticExports.flatMap(({ entries }) => entries)) {
    if (exportName.name !== localName.name)
      throw new Error(`Two declarations of the exported runtime are named ${exportName.name}.`);
  }
  const statements = program.body.filter(({ type }) => type !== "ExportNamedDeclaration");
  const names = statements.map(declaredName);
  return statements.map((statement, index) => {
    const [name, text] = [names[index], code.slice(statement.start, statement.end)];
    if (!name) throw new Error(`Each statement of the exported runtime must declare one name: ${text}`);
    const uses = [...namesIn(program, statement).variables].filter((used) => names.includes(used));
    return { name, uses, code: text };
  });
}
