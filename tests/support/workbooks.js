// Workbooks made from XML, for what no writer of the fixtures produces.

import { readFileSync } from "node:fs";
import { unzipSync, zipSync } from "fflate";

export const fixture = (name) => readFileSync(new URL(`../fixtures/files/${name}`, import.meta.url));

export const SHEET = "xl/worksheets/sheet1.xml";

/** The parts of a workbook, as text by name. */
export const partsOf = (bytes) =>
  Object.fromEntries(
    Object.entries(unzipSync(bytes)).map(([name, part]) => [name, String(Buffer.from(part))]),
  );

export function zip(parts, level = 1) {
  const entries = Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level, mtime: "2024-01-01" }));
}

function cellXml(cell) {
  if (typeof cell === "number") return `<c><v>${cell}</v></c>`;
  if (cell === null) return "<c/>";
  return cell.startsWith("<") ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
}

/** Rows whose cells are numbers, text, `null` or XML. Nothing has an address, which the format allows. */
export const rowsXml = (rows) => rows.map((row) => `<row>${row.map(cellXml).join("")}</row>`).join("");

/** A workbook whose first sheet has this XML for its rows. Style `n` has the number format `codes[n]`. */
export function workbook(rows, { codes = [], settings = "", level, parts } = {}) {
  const base = partsOf(fixture("cells.xlsx"));
  const formats = codes.map(
    (code, n) => `<numFmt numFmtId="${164 + n}" formatCode="${code.replaceAll('"', "&quot;")}"/>`,
  );
  const styles = codes.map((_, n) => `<xf numFmtId="${164 + n}"/>`);
  return zip(
    {
      ...base,
      "xl/workbook.xml": base["xl/workbook.xml"].replace("<workbookPr", `<workbookPr ${settings}`),
      "xl/styles.xml": `<styleSheet><numFmts>${formats.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
      [SHEET]: `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
      ...parts,
    },
    level,
  );
}

/** A copy of a workbook whose list of parts gives `name` another unpacked size. */
export function withStatedSize(bytes, name, size) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(size, copy.lastIndexOf(name) - 22);
  return copy;
}
