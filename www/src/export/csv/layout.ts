// Finds how a frame was written in its file, by comparing the two.

import type { Frame, TableOptions } from "coppice/files";
import { largest } from "../../largest.js";
import { type Dialect, readCell } from "./cells.js";
import { type RawRecord, recordsIn } from "./records.js";

const SEPARATORS = ["\t", ";", ",", "|"];
const START_BYTES = 1 << 22;
const COMPARED_ROWS = 20;
const MARK_ROWS = 1000;

export interface Layout {
  dialect: Dialect;
  /** The line that names the columns, if one does. */
  headerLine?: number;
  /** Whether the rows start with a name that the header has no cell for. */
  hasRowNames: boolean;
  /** The cells of a whole row, with any empty columns that the frame left out. */
  width: number;
}

const firstRows = (frame: Frame, count: number): Frame =>
  frame.take(Array.from({ length: Math.min(count, frame.length) }, (_, row) => row));

/** Whether `cells` are the `wanted` ones, apart from blank ones. */
function sameCells(cells: string[], wanted: string[]): boolean {
  const [own, other] = [cells, wanted].map((list) => list.filter((cell) => cell.trim() !== ""));
  return own.length === other.length && own.every((cell, at) => cell === other[at]);
}

/** The layout, if the first rows of `frame` are what `dialect` makes of the file's `start`. */
function layoutBy(dialect: Dialect, start: string, frame: Frame): Layout | undefined {
  const names = frame.types.map(({ name }) => name);
  const columns = names.map((name) => frame.text(name));
  const above: RawRecord[] = [];
  let [row, width] = [0, names.length];
  for (const { line, cells: raw, end } of recordsIn(start, dialect)) {
    if (row === frame.length || (row > 0 && end === "")) break;
    const cells = raw.map((cell) => readCell(cell, dialect));
    if (line < frame.line(row)) {
      if (row === 0) above.push({ line, cells, end });
    } else if (
      line === frame.line(row) &&
      sameCells(
        cells,
        columns.map((column) => column[row]),
      )
    ) {
      width = Math.max(width, cells.length);
      row++;
    } else return undefined;
  }
  if (row === 0) return undefined;
  // A name may be joined from two rows, as "Which pets?: Cat".
  const known = new Set(names.flatMap((name) => [name, ...name.split(": ")]));
  const tidy = (cell = ""): string => cell.normalize().replaceAll("\u00a0", " ").trim();
  const namesIn = (at: number): number => above[at].cells.filter((cell) => known.has(tidy(cell))).length;
  const [best] = largest(above.length, 1, namesIn);
  if (best === undefined || namesIn(best) === 0) return { dialect, hasRowNames: false, width };
  const { line, cells } = above[best];
  const hasRowNames = cells.length === names.length - 1 && tidy(cells[0]) === names[1];
  return { dialect, headerLine: line, hasRowNames, width: Math.max(width, cells.length) };
}

/** It is undefined for a file that is no CSV. */
export async function findLayout(
  file: Blob,
  frame: Frame,
  reading: TableOptions,
): Promise<Layout | undefined> {
  const start = new TextDecoder(reading.encoding).decode(await file.slice(0, START_BYTES).arrayBuffer());
  const stated = reading.delimiter ?? /^\s*"?sep=(.)/i.exec(start)?.[1];
  const usual = SEPARATORS.flatMap((separator) => [separator, `${separator} `]);
  const first = firstRows(frame, COMPARED_ROWS);
  for (const separator of stated ? [stated] : frame.types.length === 1 ? [undefined, ...usual] : usual) {
    const layout = layoutBy({ separator, escapes: reading.escape !== undefined }, start, first);
    if (layout) return layout;
  }
  return undefined;
}

/** The decimal mark of the first number that can have been read with only one of them. */
export function decimalMark(frame: Frame): "." | "," | undefined {
  const first = firstRows(frame, MARK_ROWS);
  for (const { name } of frame.types.filter(({ type }) => type === "number")) {
    const values = first.column(name);
    for (const [row, text] of first.text(name).entries()) {
      const fits = (mark: string): boolean => {
        const digits = text.replace(new RegExp(`[^\\d${mark}]`, "g"), "").replace(mark, ".");
        return Number(text.includes("%") ? `${digits}e-2` : digits) === Math.abs(values[row] as number);
      };
      if (fits(".") !== fits(",")) return fits(".") ? "." : ",";
    }
  }
  return undefined;
}
