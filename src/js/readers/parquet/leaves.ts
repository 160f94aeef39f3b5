// The columns of a Parquet file are the leaves of its schema.

import type { SchemaTree } from "hyparquet";
import { checkDepth } from "../table/limits.js";

export interface Leaf {
  /** The names of its structs and its own, joined by points. */
  name: string;
  /** From the root to the leaf. */
  path: SchemaTree[];
  /** Whether a row may have several values, because the leaf is inside a list or a map. */
  isList: boolean;
}

function isMarked({ element }: SchemaTree, type: "LIST" | "MAP"): boolean {
  return element.logical_type?.type === type || (element.converted_type?.startsWith(type) ?? false);
}

/** Lists and maps have inner levels, such as `list.element`, which the writer named and the user did not. */
function isScaffolding(path: SchemaTree[], level: number): boolean {
  const [grandparent, parent] = [path[level - 2], path[level - 1]];
  if (isMarked(parent, "LIST")) return true;
  if (isMarked(parent, "MAP")) return path[level].element.repetition_type === "REPEATED";
  return level > 1 && isMarked(grandparent, "LIST") && parent.children.length === 1;
}

/** In the order of the chunks in a row group. */
export function leavesOf(path: SchemaTree[]): Leaf[] {
  checkDepth(path.length - 1);
  const { children } = path[path.length - 1];
  if (children.length > 0 || path.length === 1)
    return children.flatMap((child) => leavesOf([...path, child]));
  const named = path.filter((_, level) => level > 0 && !isScaffolding(path, level));
  const isList = path.slice(1).some(({ element }) => element.repetition_type === "REPEATED");
  return [{ name: named.map(({ element }) => element.name).join("."), path, isList }];
}
