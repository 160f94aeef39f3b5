// From the XML of a sheet to rows of cells.

import { show } from "../../core/errors.js";
import { MAX_FILE_CELLS } from "../../core/limits.js";
import { isBlank, meansNoLevel } from "../../schema/read/cells.js";
import { checkLimit, checkUnpacked } from "../table/limits.js";
import type { Records, Written, WrittenRow } from "../table/rows.js";
import { FormulaResults, sumsOwnColumn } from "./formulas.js";
import { formatted } from "./number-formats.js";
import type { Workbook } from "./workbook.js";
import { type Attributes, CellText, type XmlHandler } from "./xml.js";
import { damaged } from "./zip.js";

const SHEET_COLUMNS = 2 ** 14;
const SHEET_ROWS = 2 ** 20;

/** The column, from 0, of an address such as `AB12`. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + (address.charCodeAt(at) & 31);
  return column - 1;
}

const lettersOf = (column: number): string =>
  column < 0 ? "" : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

/** Rows end at their last filled cell, and one empty row stands for each run of them. */
export class SheetReader implements XmlHandler {
  readonly formulas = new FormulaResults();
  /** The line of the first row that was left out because its formulas add up other rows. */
  totalsLine?: number;
  #records: Records = { rows: [], lines: [] };
  /** For each range that is merged over several rows: its first column, and its first and last line. */
  #merges: number[] = [];
  #row?: WrittenRow;
  #line = 0;
  #lastFilledLine = 0;
  #isTotals = false;
  #column = -1;
  #cell: Attributes = {};
  #formula?: string;
  #isInFormula = false;
  readonly #text = new CellText();
  /** A cell far to the right, or a long shared string, costs much more than its XML. */
  #cells = 0;
  #characters = 0;

  constructor(private readonly workbook: Workbook) {}

  /** What has been read since the last call. */
  take(): Records & { merges: number[] } {
    const taken = { ...this.#records, merges: this.#merges };
    [this.#records, this.#merges] = [{ rows: [], lines: [] }, []];
    return taken;
  }

  open(name: string, attributes: () => Attributes): void {
    if (this.#row) {
      this.#text.tag(name, true);
      this.#isInFormula = name === "f";
      if (name === "c") this.#openCell(attributes());
      else if (name === "f") this.#formula = "";
    } else if (name === "row") this.#openRow(attributes());
    else if (name === "mergeCell") this.#addMerge(attributes());
  }

  text(text: string): void {
    if (this.#isInFormula) this.#formula = text;
    else this.#text.add(text);
  }

  close(name: string): void {
    if (!this.#row) return;
    this.#text.tag(name, false);
    this.#isInFormula = false;
    if (name === "c") this.#closeCell(this.#row);
    else if (name === "row") this.#closeRow(this.#row);
  }

  get #address(): string {
    return lettersOf(this.#column) + this.#line;
  }

  #openRow({ r }: Attributes): void {
    const line = r === undefined ? this.#line + 1 : Number(r);
    if (!(Number.isInteger(line) && line > this.#line && line <= SHEET_ROWS))
      throw damaged(`the row after ${this.#line} is out of place`);
    [this.#row, this.#line, this.#column, this.#isTotals] = [[], line, -1, false];
  }

  #closeRow(row: WrittenRow): void {
    this.#row = undefined;
    if (row.length === 0 && !this.#isTotals) return;
    this.#cells += row.length;
    checkLimit(this.#cells, MAX_FILE_CELLS, "cells");
    const { rows, lines } = this.#records;
    if (this.#line > this.#lastFilledLine + 1 && this.#lastFilledLine > 0) {
      rows.push([]);
      lines.push(this.#lastFilledLine + 1);
    }
    this.#lastFilledLine = this.#line;
    if (this.#isTotals) this.totalsLine ??= this.#line;
    else {
      rows.push(row);
      lines.push(this.#line);
    }
  }

  #openCell(cell: Attributes): void {
    const column = cell.r === undefined ? this.#column + 1 : columnOf(cell.r);
    if (!(column > this.#column && column < SHEET_COLUMNS))
      throw damaged(`a cell of row ${this.#line} is out of place`);
    this.#cell = cell;
    this.#column = column;
    this.#formula = undefined;
  }

  #closeCell(row: WrittenRow): void {
    const text = this.#text.take();
    if (this.#formula !== undefined) {
      this.#isTotals ||= sumsOwnColumn(this.#formula, lettersOf(this.#column));
      this.formulas.add(this.#address, this.#line, text || (this.#cell.t === "str" ? "" : undefined));
    }
    if (text === "") return;
    const cell = this.#read(text);
    if (cell === undefined || Number.isNaN(cell))
      throw damaged(`cell ${this.#address} holds ${show(text)}, which does not fit its type`);
    if (typeof cell === "string") this.#characters += cell.length;
    checkUnpacked(this.#characters);
    if (!isBlank(cell)) row[this.#column] = cell;
  }

  #read(text: string): Written | undefined {
    const { formats, from1904, sharedString } = this.workbook;
    const { t: type = "n", s: style = 0 } = this.#cell;
    if (type === "n") return formatted(text, formats[Number(style)] ?? "plain", from1904);
    if (type === "s") return sharedString(Number(text));
    if (type === "b") return text === "1" || text === "true" ? "TRUE" : "FALSE";
    if (type === "e") return meansNoLevel(text) ? text : "#N/A";
    return type === "str" || type === "inlineStr" || type === "d" ? text : undefined;
  }

  #addMerge({ ref = "" }: Attributes): void {
    const [, letters, first, last] = /^([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})$/.exec(ref) ?? [];
    if (Number(last) > Number(first)) this.#merges.push(columnOf(letters), Number(first), Number(last));
  }
}
