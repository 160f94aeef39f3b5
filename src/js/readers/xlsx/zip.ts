// The entries of a ZIP archive, as PKWARE's APPNOTE lays them out. The platform inflates them.

import { CoppiceError } from "../../core/errors.js";
import { openSource } from "../../core/source-stream.js";
import { createDecoder, readText } from "../decode.js";
import { checkUnpacked } from "../table/limits.js";

export interface ZipEntry {
  packed: Uint8Array;
  isDeflated: boolean;
  size: number;
  crc: number;
}

const [END, END_64_LOCATOR, ENTRY] = [0x06054b50, 0x07064b50, 0x02014b50];
const [STORED, DEFLATED] = [0, 8];
/** A field with this value is in the entry's ZIP64 record instead. */
const OVERFLOW = 0xffffffff;
const GZIP_HEADER = [0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff];
/** Browsers inflate all that they are given at once, to as much as a thousand times its size. */
const SLICE = 1 << 14;

export const damaged = (reason: string): CoppiceError =>
  new CoppiceError("INVALID_DATA", `The workbook is damaged or cut off: ${reason}.`);

/** The entries by their names in lower case. It refuses an archive that would unpack past the limit. */
export function listEntries(bytes: Uint8Array): Map<string, ZipEntry> {
  const field = (at: number, width: number): number => {
    if (at < 0 || at + width > bytes.length) throw damaged("its list of parts is incomplete");
    return bytes.subarray(at, at + width).reduceRight((sum, byte) => sum * 256 + byte, 0);
  };
  // A comment of up to 65,535 bytes may follow the last record.
  let end = bytes.length - 22;
  while (field(end, 4) !== END) if (--end < bytes.length - 22 - 0xffff) throw damaged("its end is missing");
  const end64 = end >= 20 && field(end - 20, 4) === END_64_LOCATOR && field(end - 12, 8);
  const entries = new Map<string, ZipEntry>();
  const decoder = new TextDecoder();
  let [at, total] = [end64 ? field(end64 + 48, 8) : field(end + 16, 4), 0];
  for (let left = end64 ? field(end64 + 32, 8) : field(end + 10, 2); left > 0; left--) {
    if (field(at, 4) !== ENTRY) throw damaged("its list of parts is incomplete");
    const nameEnd = at + 46 + field(at + 28, 2);
    const extrasEnd = nameEnd + field(at + 30, 2);
    let wide = nameEnd;
    while (wide < extrasEnd && field(wide, 2) !== 1) wide += 4 + field(wide + 2, 2);
    let widened = 0;
    const [size, packedSize, header] = [24, 20, 42].map((offset) =>
      field(at + offset, 4) === OVERFLOW ? field(wide + 4 + 8 * widened++, 8) : field(at + offset, 4),
    );
    total += size;
    checkUnpacked(total);
    const method = field(at + 10, 2);
    if (field(at + 8, 2) & 1 || (method !== STORED && method !== DEFLATED)) {
      const problem = "is a ZIP archive with a password or an unusual compression. Unpack it first";
      throw new CoppiceError("INVALID_DATA", `The file ${problem}.`);
    }
    const start = header + 30 + field(header + 26, 2) + field(header + 28, 2);
    const name = decoder.decode(bytes.slice(at + 46, nameEnd)).replaceAll("\\", "/");
    const packed = bytes.subarray(start, start + packedSize);
    entries.set(name.toLowerCase(), {
      packed,
      isDeflated: method === DEFLATED,
      size,
      crc: field(at + 16, 4),
    });
    at = extrasEnd + field(at + 32, 2);
  }
  return entries;
}

const littleEndian = (value: number): number[] => [value, value >>> 8, value >>> 16, value >>> 24];
/** What stands before bytes that a deflate stream holds as they are. */
const storedBlock = (length: number, isLast: boolean): Uint8Array<ArrayBuffer> =>
  Uint8Array.of(Number(isLast), ...littleEndian(length | (~length << 16)));

/** An entry framed as a gzip file, so that the platform also verifies its checksum and its size. */
function* asGzip({ packed, isDeflated, size, crc }: ZipEntry): Generator<Uint8Array<ArrayBuffer>> {
  yield Uint8Array.from(GZIP_HEADER);
  for (let at = 0; at < packed.length; at += SLICE) {
    const slice = packed.slice(at, at + SLICE);
    if (!isDeflated) yield storedBlock(slice.length, false);
    yield slice;
  }
  if (!isDeflated) yield storedBlock(0, true);
  yield Uint8Array.of(...littleEndian(crc), ...littleEndian(size));
}

/** An entry's text in pieces, each with the share of the entry that has been read. */
export async function* readEntry(entry: ZipEntry): AsyncGenerator<[text: string, share: number]> {
  const slices = asGzip(entry);
  const gzip = new ReadableStream<BufferSource>({
    pull(controller) {
      const { done, value } = slices.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const source = await openSource("readTable", gzip.pipeThrough(new DecompressionStream("gzip")));
  let done = 0;
  const count = (bytes: number): void => {
    done = bytes;
    if (done > entry.size) throw new Error("too long");
  };
  try {
    for await (const text of readText(source, createDecoder(), count)) yield [text, done / (entry.size || 1)];
  } catch {
    throw damaged("a part does not unpack to the text that its size and checksum describe");
  }
}
