// The package reads the sheet that it is asked for, but has no list of them.

import { strFromU8, unzipSync } from "fflate";

const MOST_BYTES = 10_000_000;

/** The names of a workbook's sheets that are shown. Any other file has none. */
export async function sheetsOf(blob: Blob): Promise<string[]> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  try {
    const [index] = Object.values(
      unzipSync(bytes, {
        filter: ({ name, originalSize }) =>
          /(^|\/)workbook\d*\.xml$/i.test(name) && originalSize < MOST_BYTES,
      }),
    );
    const sheets = new DOMParser()
      .parseFromString(strFromU8(index), "text/xml")
      .getElementsByTagNameNS("*", "sheet");
    return Array.from(sheets)
      .filter((sheet) => !/hidden/i.test(sheet.getAttribute("state") ?? ""))
      .map((sheet) => sheet.getAttribute("name") ?? "");
  } catch {
    // The reader says what is wrong with the file.
    return [];
  }
}
