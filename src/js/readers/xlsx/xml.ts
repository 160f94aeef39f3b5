// Streams the XML of a workbook's parts.

import { Parser } from "saxen";
import { checkCellLength, checkDepth } from "../table/limits.js";
import { damaged, readEntry, type ZipEntry } from "./zip.js";

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefixes. The values of attributes are still escaped. */
export interface XmlHandler {
  open(name: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** saxen's own function garbles characters past U+FFFF, such as emoji. */
export function unescapeXml(text: string): string {
  if (!text.includes("&")) return text;
  return text.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d+|x[\da-fA-F]+));/g, (_, name, digits) =>
    name ? ENTITIES[name] : String.fromCodePoint(Math.min(Number(`0${digits}`), 0x10ffff)),
  );
}

export const isTrue = (value?: string): boolean => value === "1" || value === "true";

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Passes a part to `handler` piece by piece, and after each yields the share of it that has been read. */
export async function* parseXml(part: ZipEntry, handler: XmlHandler): AsyncGenerator<number> {
  /** `unfinished` counts the characters that the parser has had since it last completed a tag. */
  let [depth, unfinished, pending] = [0, 0, ""];
  const parser = new Parser()
    .on("openTag", (name, attributes) => {
      unfinished = 0;
      checkDepth(++depth);
      handler.open(withoutPrefix(name), attributes);
    })
    .on("closeTag", (name) => {
      depth--;
      handler.close?.(withoutPrefix(name));
    })
    .on("text", (text) => handler.text?.(unescapeXml(text)))
    .on("cdata", (text) => handler.text?.(text))
    .on("error", ({ message }) => {
      throw damaged(`its XML is not well formed (${message})`);
    });
  for await (const [text, share] of readEntry(part)) {
    pending += text;
    checkCellLength(unfinished + pending.length);
    // The parser starts an unfinished tag over, so waiting until that has doubled keeps the time linear.
    if (pending.length < unfinished) continue;
    unfinished += pending.length;
    parser.write(pending);
    pending = "";
    yield share;
  }
  parser.write(pending).end();
  yield 1;
}

/** Gathers the text of a cell or of a shared string, which may come in runs of different styles. */
export class CellText {
  #text = "";
  #isInside = false;
  /** Japanese text is followed by its pronunciation. */
  #isPhonetic = false;

  /** Takes each tag that opens or closes. */
  tag(name: string, opens: boolean): void {
    if (name === "rPh") this.#isPhonetic = opens;
    this.#isInside = opens && (name === "v" || name === "t") && !this.#isPhonetic;
  }

  add(text: string): void {
    if (!this.#isInside) return;
    this.#text += text;
    checkCellLength(this.#text.length);
  }

  /** Excel writes a control character as `_x000D_`. Line ends become `\n`, as they do in a CSV file. */
  take(): string {
    const text = this.#text;
    this.#text = "";
    if (!text.includes("_x") && !text.includes("\r")) return text;
    return text
      .replace(/_x([\da-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      .replace(/\r\n?/g, "\n");
  }
}
