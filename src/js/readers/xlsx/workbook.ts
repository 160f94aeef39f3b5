// What the sheets of a workbook share: their list, the number formats and the strings.

import { CoppiceError, show } from "../../core/errors.js";
import { MAX_FILE_ROWS, MAX_WORKBOOK_INDEX_BYTES } from "../../core/limits.js";
import type { Pacer } from "../../core/pacing.js";
import { HeapBudget, TextPool } from "../../frame/stored/text-pool.js";
import { checkLimit } from "../table/limits.js";
import type { WholeFile } from "../table/rows.js";
import { builtInFormat, type NumberFormat, parseFormat } from "./number-formats.js";
import { CellText, isTrue, parseXml, unescapeXml, type XmlHandler } from "./xml.js";
import { damaged, listEntries, type ZipEntry } from "./zip.js";

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** A sheet that is only a chart has none. */
  part?: ZipEntry;
}

export interface Workbook {
  sheets: Sheet[];
  from1904: boolean;
  /** Whether the writer asks whoever opens the file to calculate its formulas. */
  awaitsCalculation: boolean;
  /** By the index of a cell's style. */
  formats: NumberFormat[];
  sharedString(index: number): string | undefined;
}

type Parts = Map<string, ZipEntry>;
/** One part's link to another. `type` is the last word of its URI. */
type Link = { type?: string; path: string };

function partAt(parts: Parts, path: string): ZipEntry {
  const part = parts.get(path);
  if (!part) throw damaged(`it lacks the part ${show(path)}`);
  return part;
}

/** Reads one of the small parts, whose items are all kept. */
async function readIndex(part: ZipEntry, pacer: Pacer, handler: XmlHandler): Promise<void> {
  checkLimit(part.size, MAX_WORKBOOK_INDEX_BYTES, "bytes of styles or of links to sheets");
  for await (const _ of parseXml(part, handler)) await pacer.yieldIfDue();
}

/** The links of the part at `path`, by their ids. */
async function readLinks(parts: Parts, path: string, pacer: Pacer): Promise<Map<unknown, Link>> {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const links = new Map<unknown, Link>();
  await readIndex(partAt(parts, `${folder}_rels/${path.slice(folder.length)}.rels`), pacer, {
    open(name, attributes) {
      if (name !== "Relationship") return;
      const { Id, Type = "", Target = "" } = attributes();
      const steps: string[] = [];
      for (const step of unescapeXml(Target.startsWith("/") ? Target : folder + Target).split("/")) {
        if (step === "..") steps.pop();
        else if (step && step !== ".") steps.push(step.toLowerCase());
      }
      links.set(Id, { type: Type.split("/").pop(), path: steps.join("/") });
    },
  });
  return links;
}

const pathOf = (links: Map<unknown, Link>, type: string): string | undefined =>
  [...links.values()].find((link) => link.type === type)?.path;

async function findMainPart(parts: Parts, pacer: Pacer): Promise<string> {
  const path = parts.has("_rels/.rels") ? pathOf(await readLinks(parts, "", pacer), "officeDocument") : "";
  if (path && !/^(?:word|ppt)\/|\.bin$/.test(path)) return path;
  const problem = path?.endsWith(".bin")
    ? "is a binary workbook (.xlsb). Save it as .xlsx or CSV"
    : parts.has("index/document.iwa")
      ? "is from Apple Numbers. Export it as .xlsx or CSV"
      : "is a ZIP archive, but no .xlsx workbook. If it holds a table's file, unpack it first";
  throw new CoppiceError("INVALID_DATA", `The file ${problem}.`);
}

async function readFormats(part: ZipEntry, pacer: Pacer): Promise<NumberFormat[]> {
  const defined = new Map<unknown, NumberFormat>();
  const formats: NumberFormat[] = [];
  // Named styles and conditional formats use the same tags, in other lists.
  let list = "";
  await readIndex(part, pacer, {
    open(name, attributes) {
      if (name === "numFmts" || name === "cellXfs") list = name;
      const { numFmtId, formatCode = "" } = list ? attributes() : {};
      if (list && name === "numFmt") defined.set(numFmtId, parseFormat(unescapeXml(formatCode)));
      if (list && name === "xf") formats.push(defined.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
    },
    close(name) {
      if (name === list) list = "";
    },
  });
  return formats;
}

async function readStrings(part: ZipEntry, file: WholeFile): Promise<Workbook["sharedString"]> {
  const [pool, text] = [new TextPool(new HeapBudget()), new CellText()];
  const places: number[] = [];
  const handler: XmlHandler = {
    open: (name) => text.tag(name, true),
    text: (piece) => text.add(piece),
    close(name) {
      text.tag(name, false);
      if (name === "si") checkLimit(places.push(pool.add(text.take())), MAX_FILE_ROWS, "different texts");
    },
  };
  for await (const share of parseXml(part, handler)) {
    file.onProgress(share);
    await file.pacer.yieldIfDue();
  }
  return (index) => (index in places ? pool.at(places[index]) : undefined);
}

export async function openWorkbook(file: WholeFile): Promise<Workbook> {
  const { bytes, pacer } = file;
  const parts = listEntries(bytes);
  const main = await findMainPart(parts, pacer);
  const links = await readLinks(parts, main, pacer);
  const sheets: Sheet[] = [];
  let [from1904, awaitsCalculation] = [false, false];
  await readIndex(partAt(parts, main), pacer, {
    open(tag, attributes) {
      const given = attributes();
      if (tag === "workbookPr") from1904 ||= isTrue(given.date1904);
      if (tag === "calcPr") awaitsCalculation = isTrue(given.fullCalcOnLoad);
      if (tag !== "sheet") return;
      const link = links.get(Object.entries(given).find(([key]) => key.endsWith(":id"))?.[1]);
      const [name, isHidden] = [unescapeXml(given.name ?? ""), /hidden/i.test(given.state ?? "")];
      if (!link && !isHidden) throw damaged(`it lacks the sheet ${show(name)}`);
      sheets.push({
        name,
        isHidden,
        part: link?.type === "worksheet" ? partAt(parts, link.path) : undefined,
      });
    },
  });
  // Some writers link to a part that they had no need to write.
  const [styles, strings] = ["styles", "sharedStrings"].map((type) => parts.get(pathOf(links, type) ?? "/"));
  const formats = styles ? await readFormats(styles, pacer) : [];
  const sharedString = strings ? await readStrings(strings, file) : () => undefined;
  return { sheets, from1904, awaitsCalculation, formats, sharedString };
}
