// The answers that a user can give about how a file is written.

import type { Layout } from "../settings.js";
import type { Answer } from "../work.js";

export const ANSWERS = {
  encoding: [
    ["Western (Excel)", "windows-1252"],
    ["UTF-16", "utf-16le"],
    ["Central European", "windows-1250"],
    ["Cyrillic", "windows-1251"],
    ["Japanese", "shift_jis"],
    ["Chinese", "gb18030"],
    ["Korean", "euc-kr"],
  ],
  decimal: [
    ["Decimal point (1.5)", "."],
    ["Decimal comma (1,5)", ","],
  ],
  dateOrder: [
    ["Day first", "dmy"],
    ["Month first", "mdy"],
  ],
  header: [
    ["Holds the names", true],
    ["Holds data", false],
  ],
  escape: [["A backslash keeps a quote in its cell", "\\"]],
} as const satisfies Record<string, Answer<string | boolean>[]>;

export const LAYOUTS: Answer<Layout>[] = [
  ["A table", "table"],
  ["A document a line", "lines"],
  ["A document a paragraph", "paragraphs"],
];
