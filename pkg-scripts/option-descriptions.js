// Bundling drops comments, so the command line's help gets the options' descriptions from this module.
import { readTables } from "./option-tables.js";
import { root } from "./shell.js";

/**
 * `#option-descriptions` is a map from each entry of a table of options to its comment.
 * @type {import("esbuild").Plugin}
 */
export const optionDescriptions = {
  name: "option-descriptions",
  setup(bundler) {
    bundler.onResolve({ filter: /^#option-descriptions$/ }, ({ path }) => ({
      path,
      namespace: "descriptions",
    }));
    bundler.onLoad({ filter: /./, namespace: "descriptions" }, async () => {
      const tables = Object.entries(await readTables());
      const imports = tables.map(
        ([table, { file }]) => `import { ${table} } from ${JSON.stringify(`./${file}`)};`,
      );
      const pairs = tables.flatMap(([table, { entries }]) =>
        entries.map(({ name, comment }) => `[${table}.${name}, ${JSON.stringify(comment)}]`),
      );
      return { contents: `${imports.join("\n")}\nexport default new Map([${pairs}]);`, resolveDir: root };
    });
  },
};
