// Writes a file's records with the added cells, as CSV or as JSON.

import { show } from "../../core/errors.js";
import { tidy } from "../../frame/tidy.js";
import { createNamer } from "../../readers/table/names.js";
import type { Notice } from "../messages.js";
import type { CsvStyle, Field, FileRecord, Layout } from "./chunk.js";
import { guardFormula } from "./formulas.js";

export interface RowWriter {
  start: string;
  /** `added` is there for a row of data. */
  record(record: FileRecord, added?: Field[]): string;
  end: string;
}

const PLAIN_CSV: CsvStyle = { start: "", delimiter: ",", newline: "\n", decimal: "." };

/** Names for the added columns that the file does not have already. */
export function addedNames(present: string[], wanted: string[]): { names: string[]; notices: Notice[] } {
  const usableName = createNamer([...present, ...wanted]);
  present.forEach(usableName);
  const names = wanted.map(usableName);
  const notices = wanted.flatMap((column, at) => {
    const message = `There is already a column ${show(column)}, so the new one is ${show(names[at])}.`;
    return names[at] === column ? [] : { code: "NAME_TAKEN", message, column };
  });
  return { names, notices };
}

export function csvWriter(
  { names, csv = PLAIN_CSV }: Layout,
  addedNames: string[],
  keepFormulas?: boolean,
): RowWriter {
  const { start, delimiter, newline, decimal } = csv;
  const width = names.length;
  const separator = delimiter.trim() || delimiter;
  const blanks = addedNames.map(() => null);

  function field(cell: Field): string {
    let text = String(cell ?? "");
    if (typeof cell !== "number") text = keepFormulas ? text : guardFormula(text);
    else if (decimal !== ".") text = text.replace(".", decimal);
    return text.includes(separator) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  /** Rows may stop short or end in spare separators, and the added cells must still be below their names. */
  const fitted = (cells: Field[]): Field[] =>
    cells.length === width ? cells : names.map((_, at) => cells[at] ?? "");

  function cellsOf({ cells, isHeader }: FileRecord, added?: Field[]): Field[] {
    if (added) return fitted(cells).concat(added);
    if (!isHeader) return cells.length === width ? [...cells, ...blanks] : cells;
    // R writes no cell above its row names.
    const lacksFirst =
      cells.length === width - 1 && cells.every((cell, at) => tidy(String(cell)) === names[at + 1]);
    return [...(lacksFirst ? cells : fitted(cells)), ...addedNames];
  }

  return {
    start,
    record: (record, added) =>
      (cellsOf(record, added).map(field).join(delimiter) + newline).repeat(record.copies ?? 1),
    end: "",
  };
}

/** An array with an object for each row of data, one to a line. */
export function jsonWriter({ names }: Layout, addedNames: string[]): RowWriter {
  const keys = [...names, ...addedNames].map((name) => `${JSON.stringify(name)}:`);
  let rows = 0;
  return {
    start: "[",
    record({ cells }, added) {
      if (!added) return "";
      const values = [...names.map((_, at) => cells[at] ?? null), ...added];
      return `${rows++ > 0 ? "," : ""}\n{${values.map((value, at) => keys[at] + JSON.stringify(value)).join()}}`;
    },
    end: "\n]\n",
  };
}
