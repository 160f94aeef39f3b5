import { CoppiceError, show } from "../../core/errors.js";
import type { Warning } from "../../core/types.js";
import type { Count } from "./count.js";

/** What typing one column has to tell the caller. An error is kept, since later rows may settle its cause. */
export class Findings {
  readonly warnings: Warning[] = [];
  error?: CoppiceError;

  /** Without `lineOf`, the cells are the caller's own, and the options of `readCsv` are no remedy. */
  constructor(
    private readonly column: string,
    private readonly lineOf?: (row: number) => number,
  ) {}

  get isFile(): boolean {
    return this.lineOf !== undefined;
  }

  /** `rest` continues a sentence whose subject is the column. */
  warn(code: string, rest: string): void {
    this.warnings.push({ code, message: `Column ${show(this.column)} ${rest}`, column: this.column });
  }

  /** `rest` continues a sentence whose subject is the first of the cells. */
  warnAt(code: string, cells: Count, rest: string): void {
    this.warnings.push({ code, message: this.#about(cells, rest), column: this.column, row: cells.row });
  }

  refuse(cells: Count, rest: string, option?: string): void {
    const place = { column: this.column, row: cells.row, option: this.isFile ? option : undefined };
    this.error ??= new CoppiceError("INVALID_DATA", this.#about(cells, rest), place);
  }

  #about({ row, text }: Count, rest: string): string {
    const line = this.lineOf ? ` (line ${this.lineOf(row)})` : "";
    return `Column ${show(this.column)}, row ${row}${line}: ${show(text)} ${rest}`;
  }
}
