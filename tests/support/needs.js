import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The first of `names` that is a program on PATH.
 * @param {string[]} names
 */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Options for `node:test`: skips visibly when `found` is absent, and throws instead where CI is set.
 * @param {unknown} found
 * @param {string} advice
 */
export function needs(found, advice) {
  if (found) return {};
  if (process.env.CI) throw new Error(advice);
  return { skip: advice };
}
