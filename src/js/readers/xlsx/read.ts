// Reads one sheet of an .xlsx workbook.

import { CoppiceError, show } from "../../core/errors.js";
import { suggestion } from "../../core/options.js";
import type { Pacer } from "../../core/pacing.js";
import { Growing } from "../../frame/growing.js";
import { EMPTY } from "../../frame/stored/raw-column.js";
import { type StoredTable, totalsWarning } from "../table/finish.js";
import type { TableOptions } from "../table/options.js";
import { RawTable } from "../table/raw-table.js";
import type { WholeFile } from "../table/rows.js";
import { SAMPLE_ROWS } from "../table/sample.js";
import { SheetReader } from "./sheet.js";
import { openWorkbook, type Sheet, type Workbook } from "./workbook.js";
import { parseXml } from "./xml.js";
import { damaged, type ZipEntry } from "./zip.js";

/** The share of the progress that goes to the shared strings. */
const STRINGS_SHARE = 0.2;
const COVER = /^(?:read ?me|about|cover|contents|index|info(?:rmation)?|instructions|metadata|notes)$/i;

const namesOf = (sheets: Sheet[]): string =>
  sheets
    .slice(0, 20)
    .map(({ name }) => show(name))
    .join(", ");

function findSheet(sheets: Sheet[], wanted: string | number): Sheet {
  // No two sheets have names that differ only in case.
  const sheet =
    typeof wanted === "number"
      ? sheets[wanted - 1]
      : sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => name);
  const hint = typeof wanted === "string" ? suggestion(wanted, names) : "";
  const message = `The workbook has no sheet ${show(wanted)}. Its sheets are ${namesOf(sheets)}.${hint}`;
  throw new CoppiceError("INVALID_OPTION", message, { option: "sheet" });
}

/** What the start of a sheet shows it to be. A few lines in one column are notes. */
async function peek(part: ZipEntry, workbook: Workbook, pacer: Pacer): Promise<"empty" | "notes" | "table"> {
  const reader = new SheetReader(workbook);
  let [rows, wideRows] = [0, 0];
  for await (const _ of parseXml(part, reader)) {
    for (const row of reader.take().rows) {
      if (Object.keys(row).length > 1) wideRows++;
      if (++rows > SAMPLE_ROWS || wideRows > 1) return "table";
    }
    await pacer.yieldIfDue();
  }
  return rows > 0 ? "notes" : "empty";
}

/** The sheets that are shown and have cells, with those that introduce the data after those that hold it. */
async function filledSheets(workbook: Workbook, pacer: Pacer): Promise<Sheet[]> {
  const [tables, covers, notes]: Sheet[][] = [[], [], []];
  const seen = new Set<ZipEntry>();
  for (const sheet of workbook.sheets) {
    if (sheet.isHidden || !sheet.part || seen.has(sheet.part)) continue;
    seen.add(sheet.part);
    const kind = await peek(sheet.part, workbook, pacer);
    if (kind !== "empty") (kind === "notes" ? notes : COVER.test(sheet.name) ? covers : tables).push(sheet);
  }
  return [...tables, ...covers, ...notes];
}

/** The first row that is on `line` or below it. */
function rowFrom({ length, lineOf }: StoredTable, line: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (lineOf(middle) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}

const hasLine = (table: StoredTable, line: number): boolean =>
  rowFrom(table, line + 1) > rowFrom(table, line);

/** A cell that is merged over several rows is stored in the first, and belongs to them all. */
function fillMerged(table: StoredTable, merges: Uint32Array): void {
  let cellsLeft = table.length * table.columns.length;
  for (let at = 0; at < merges.length; at += 3) {
    const [column, first, last] = merges.subarray(at, at + 3);
    if (!table.columns[column] || !hasLine(table, first)) continue;
    const { shapes, values } = table.columns[column];
    const [top, end] = [rowFrom(table, first), rowFrom(table, last + 1)];
    cellsLeft -= end - top;
    if (cellsLeft < 0) throw damaged("its merged cells overlap");
    for (let row = top + 1; row < end; row++)
      if (shapes[row] === EMPTY) [shapes[row], values[row]] = [shapes[top], values[top]];
  }
}

async function readSheet(
  part: ZipEntry,
  workbook: Workbook,
  { pacer, onProgress }: WholeFile,
  options: TableOptions,
): Promise<StoredTable> {
  const [reader, raw] = [new SheetReader(workbook), new RawTable(options, pacer, { isGrid: true })];
  const merges = new Growing(Uint32Array);
  for await (const share of parseXml(part, reader)) {
    const taken = reader.take();
    await raw.append(taken);
    if (taken.merges.length > 0) merges.extend(taken.merges.length).set(taken.merges);
    onProgress(STRINGS_SHARE + (1 - STRINGS_SHARE) * share);
    await pacer.yieldIfDue();
  }
  const table = await raw.end();
  reader.formulas.check(workbook.awaitsCalculation, (line) => hasLine(table, line));
  fillMerged(table, merges.take());
  if (reader.totalsLine) table.warnings.push(totalsWarning(reader.totalsLine));
  return table;
}

export async function readWorkbook(file: WholeFile, options: TableOptions): Promise<StoredTable> {
  const workbook = await openWorkbook({
    ...file,
    onProgress: (share) => file.onProgress(STRINGS_SHARE * share),
  });
  const { sheets } = workbook;
  const candidates = options.sheet === undefined ? await filledSheets(workbook, file.pacer) : [];
  const sheet =
    options.sheet === undefined
      ? (candidates[0] ?? sheets.find(({ isHidden }) => !isHidden))
      : findSheet(sheets, options.sheet);
  if (!sheet?.part) {
    const message = `${sheet ? `The sheet ${show(sheet.name)}` : "The workbook"} has no cells.`;
    throw new CoppiceError("INVALID_DATA", message, { option: "sheet" });
  }
  const choice = `The sheet ${show(sheet.name)} was read. To read another, set "sheet": ${namesOf(candidates.slice(1))}.`;
  const table = await readSheet(sheet.part, workbook, file, options);
  if (candidates.length > 1) table.warnings.unshift({ code: "OTHER_SHEETS", message: choice });
  return table;
}
