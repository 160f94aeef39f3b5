import type { Frame, Warning } from "coppice/files";
import { plainly } from "./format.js";
import { messageOf } from "./work.js";

/** An error or a warning in the page's own words. With the `frame` that it is about, a row becomes its line in the file. */
export function inPageWords(problem: unknown, _frame?: Frame): string {
  return plainly((problem as Partial<Warning>).message ?? messageOf(problem));
}
