// Writes a table back as it came, with the model's columns added.

import type { Label } from "coppice";
import type { Frame } from "coppice/files";
import { inSlices } from "../../pacing.js";
import type { Data } from "../../store.js";
import { type Dialect, guardCell, readCell, writeCell } from "./cells.js";
import { decimalMark, findLayout, type Layout } from "./layout.js";
import { recordsOf } from "./records.js";

export interface OutputColumn {
  name: string;
  cell(row: number): Label | undefined;
}

export type Table = Pick<Data, "frame" | "file" | "reading">;

/** The added columns, as cells of the file. */
interface Added {
  dialect: Dialect & { separator: string };
  names: string[];
  cells(row: number): string[];
}

const CELLS_A_PIECE = 5000;
const LINE_END = "\r\n";

function newName(name: string, taken: Set<string>): string {
  let free = name;
  for (let use = 2; taken.has(free.toLowerCase()); use++) free = `${name} (${use})`;
  taken.add(free.toLowerCase());
  return free;
}

function addedCells(columns: OutputColumn[], { frame, reading }: Table, own?: Dialect): Added {
  const mark = reading.decimal ?? decimalMark(frame) ?? (own?.separator?.startsWith(";") ? "," : ".");
  const dialect = { escapes: own?.escapes ?? false, separator: own?.separator ?? (mark === "," ? ";" : ",") };
  const text = (cell: Label = ""): string =>
    typeof cell === "number" ? String(cell).replace(".", mark) : String(cell);
  const taken = new Set(frame.types.map(({ name }) => name.toLowerCase()));
  return {
    dialect,
    names: columns.map(({ name }) => writeCell(newName(name, taken), dialect)),
    cells: (row) => columns.map(({ cell }) => writeCell(text(cell(row)), dialect)),
  };
}

const frameNames = ({ types }: Frame, dialect: Dialect): string[] =>
  types.map(({ name }) => writeCell(name, dialect));

/** Copies a CSV file's every record, also titles, blank rows and totals, which get no values. */
async function copyRecords(
  { frame, file, reading }: Required<Table>,
  layout: Layout,
  added: Added,
  signal: AbortSignal,
): Promise<Blob[]> {
  const { dialect, headerLine, hasRowNames, width } = layout;
  const copy = (raw: string): string =>
    dialect.separator ? guardCell(raw, dialect) : writeCell(readCell(raw, dialect), added.dialect);
  const joined = (own: string[], ours: string[]): string =>
    [...Array.from({ length: width }, (_, at) => own[at] ?? ""), ...ours].join(added.dialect.separator);
  const blanks = added.names.map(() => "");
  const top = headerLine ?? frame.line(0);
  const pieces: Blob[] = [];
  let row = 0;
  for await (const records of recordsOf(file, dialect, reading.encoding)) {
    signal.throwIfAborted();
    let text = "";
    for (const { line, cells, end } of records) {
      const own = cells.map(copy);
      if (row < frame.length && line === frame.line(row)) {
        if (row === 0 && headerLine === undefined)
          text += joined(frameNames(frame, added.dialect), added.names) + (end || LINE_END);
        text += joined(own, added.cells(row++));
      } else if (line === headerLine) text += joined(hasRowNames ? ["", ...own] : own, added.names);
      else if (line > top && own.length === width) text += joined(own, blanks);
      else text += own.join(added.dialect.separator);
      text += end;
    }
    pieces.push(new Blob([text]));
  }
  if (row < frame.length) throw new Error("The file has changed since it was opened. Open it again.");
  return pieces;
}

/** Writes the cells of any other format. A workbook keeps the gaps between its rows, so that columns can be pasted back. */
async function writeFrame({ frame, file }: Table, added: Added, signal: AbortSignal): Promise<Blob[]> {
  const { dialect } = added;
  const isWorkbook = (await file?.slice(0, 4).text()) === "PK\x03\x04";
  const gapBefore = (row: number): string =>
    isWorkbook && row > 0 ? LINE_END.repeat(frame.line(row) - frame.line(row - 1) - 1) : "";
  const step = Math.ceil(CELLS_A_PIECE / (frame.types.length + added.names.length));
  const piece = (index: number): Blob => {
    const rows = Array.from(
      { length: Math.min(step, frame.length - index * step) },
      (_, at) => index * step + at,
    );
    const some = frame.take(rows);
    const columns = frame.types.map(({ name }) => some.text(name));
    const lines = rows.map((row, at) => {
      const cells = [...columns.map((column) => writeCell(column[at], dialect)), ...added.cells(row)];
      return gapBefore(row) + cells.join(dialect.separator) + LINE_END;
    });
    return new Blob([lines.join("")]);
  };
  const header = [...frameNames(frame, dialect), ...added.names].join(dialect.separator) + LINE_END;
  return [new Blob([header]), ...(await inSlices(Math.ceil(frame.length / step), piece, signal))];
}

export async function toCsv(table: Table, columns: OutputColumn[], signal: AbortSignal): Promise<Blob> {
  const { file, frame, reading } = table;
  const layout = file && (await findLayout(file, frame, reading));
  const added = addedCells(columns, table, layout?.dialect);
  const pieces = await (file && layout
    ? copyRecords({ ...table, file }, layout, added, signal)
    : writeFrame(table, added, signal));
  // Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
  return new Blob(["\uFEFF", ...pieces], { type: "text/csv" });
}
