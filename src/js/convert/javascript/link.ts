// Chooses the code that a model's module needs. It is the package's own reading code, so the two cannot drift apart.

import type { Schema } from "../../schema/schema.js";
import type * as runtime from "./runtime/index.js";

export type RuntimeName = keyof typeof runtime;

/** The functions that the reader of rows mentions, but never calls for this schema. */
function neverCalled({ columns, imported }: Schema): Set<string> {
  const has = (type: string): boolean => columns.some((column) => column.type === type);
  const isCalled: Partial<Record<RuntimeName, boolean>> = {
    levelReader: columns.some(({ categories }) => categories),
    dateReader: has("date"),
    writeDateParts: has("date"),
    timeReader: has("time"),
    createReader: has("text"),
    importedKey: !!imported,
  };
  return new Set(Object.entries(isCalled).flatMap(([name, called]) => (called ? [] : name)));
}

/** The declarations of `roots`, and of all that they call for this schema. */
export async function linkRuntime(roots: RuntimeName[], schema: Schema): Promise<string> {
  const { default: declarations } = await import("#export-runtime");
  const usesOf = new Map(declarations.map(({ name, uses }) => [name, uses]));
  const skipped = neverCalled(schema);
  const reached = new Set<string>(roots);
  for (const name of reached) {
    if (!skipped.has(name)) for (const used of usesOf.get(name) ?? []) reached.add(used);
  }
  const stubs = [...skipped].filter((name) => reached.has(name));
  const kept = declarations.filter(({ name }) => reached.has(name) && !skipped.has(name));
  const note = stubs.length > 0 ? [`// This model never calls these.\nlet ${stubs.join(", ")};`] : [];
  return [...kept.map(({ code }) => code), ...note].join("\n\n");
}
