// A formula's result is read as the file saved it. Libraries that write workbooks calculate none.

import { CoppiceError, show } from "../../core/errors.js";

/** Whether `formula`, in the column with these `letters`, adds up that column. */
export function sumsOwnColumn(formula: string, letters: string): boolean {
  const match = /^(?:SUM\(|SUBTOTAL\(\d+,)\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)$/.exec(formula);
  return match ? match[1] === letters : /^SUBTOTAL\(10\d,[^[]*\[[^[\]]*\]\)$/.test(formula);
}

/** Finds formulas that were never calculated. Their result is absent, or it is 0 for all of them. */
export class FormulaResults {
  /** By line, the first such cell of each kind. */
  readonly #absent = new Map<number, string>();
  readonly #zero = new Map<number, string>();
  #hasOtherResults = false;

  add(cell: string, line: number, result: string | undefined): void {
    const suspects = result === undefined ? this.#absent : result === "0" ? this.#zero : undefined;
    if (!suspects) this.#hasOtherResults = true;
    else if (!suspects.has(line)) suspects.set(line, cell);
  }

  /** Refuses such a formula on a line for which `isData` holds. */
  check(awaitsCalculation: boolean, isData: (line: number) => boolean): void {
    const zeros = awaitsCalculation && !this.#hasOtherResults ? this.#zero : [];
    const [, cell] = [...this.#absent, ...zeros].find(([line]) => isData(line)) ?? [];
    if (cell === undefined) return;
    const fix = "Open the workbook in a spreadsheet program, recalculate it and save it.";
    throw new CoppiceError("INVALID_DATA", `The formula in cell ${show(cell)} was never calculated. ${fix}`);
  }
}
