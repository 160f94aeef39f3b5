// Tells the format of a table's file by how it starts.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signatures are binary.

import { CoppiceError } from "../core/errors.js";

export type Format = "csv" | "json-array" | "json-lines" | "xlsx" | "parquet" | "compound";

const UNPACK = "Unpack it first";
/** Files that no reader takes, by their first bytes as one character each. */
const UNREADABLE: [signature: RegExp, problem: string][] = [
  [
    /^PK\x03\x04.{26}mimetypeapplication\/vnd\.oasis/s,
    "an OpenDocument file (.ods). Save it as .xlsx or CSV",
  ],
  [/^\x1f\x8b/, `a gzip archive. ${UNPACK}, for example by piping it through a DecompressionStream`],
  [/^(?:\x28\xb5\x2f\xfd|BZh\d1AY&SY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a)/, `a compressed archive. ${UNPACK}`],
  [/^PARE[^ -~\t\r\n]/, "an encrypted Parquet file. Save it without encryption"],
  [/^ARROW1\0/, "an Arrow (Feather) file. Open it with an Arrow library, and pass that table"],
  [/^SQLite format 3\0/, "an SQLite database. Export the table as CSV"],
  [/^%PDF-/, "a PDF document, not a table"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer. Run git lfs pull"],
];

const refuse = (problem: string): CoppiceError => new CoppiceError("INVALID_DATA", `The file is ${problem}.`);

/** Takes the file's start twice: with one character for each byte, and as text. */
export function findFormat(signature: string, text: string): Format {
  const [, problem] = UNREADABLE.find(([start]) => start.test(signature)) ?? [];
  if (problem) throw refuse(problem);
  if (/^PK(?:\x03\x04|\x05\x06)/.test(signature)) return "xlsx";
  // A CSV file's first column could be named PAR1.
  if (/^PAR1[^ -~\t\r\n]/.test(signature)) return "parquet";
  if (signature.startsWith("\xd0\xcf\x11\xe0")) return "compound";
  if (/^\s*<(?:!doctype html|html[\s>]|table[\s>]|\?xml)/i.test(text))
    throw refuse("a web page or XML, not a table's file");
  const json = text.replace(/^\s*(?:(?:\/\/|#|```).*[\r\n]\s*)+/, "");
  if (/^\s*\[\s*(?:\{\s*["}]|\[|\]\s*$)/.test(json)) return "json-array";
  return /^\s*(?:\{\s*["}]|\[\s*(?:"|(?:-?[\d.]+|null|true|false)\s*,))/.test(json) ? "json-lines" : "csv";
}

const ENCRYPTED = [..."EncryptedPackage"].join("\0");
const DIRECTORY_ENTRY = 128;

/** Old workbooks and those with a password are both compound files, whose entries are named in UTF-16. */
export function refuseCompound(bytes: Uint8Array): CoppiceError {
  for (let at = 0; at < bytes.length; at += DIRECTORY_ENTRY) {
    if (
      bytes[at] === ENCRYPTED.charCodeAt(0) &&
      String.fromCharCode(...bytes.subarray(at, at + ENCRYPTED.length)) === ENCRYPTED
    )
      return refuse("a workbook that is protected by a password. Save a copy without one");
  }
  return refuse("in the old Excel format (.xls). Save it as .xlsx or CSV");
}
