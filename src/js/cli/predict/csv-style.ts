import type { DecimalMark } from "../../core/spelling.js";
import type { Frame } from "../../core/types.js";
import { NO_DELIMITER } from "../../readers/csv/records.js";
import type { CsvStream } from "../../readers/csv/stream.js";
import type { createDecoder } from "../../readers/decode.js";
import type { CsvOptions } from "../../readers/table/options.js";
import { frameColumns } from "../model-columns.js";
import type { CsvStyle } from "./chunk.js";

const BYTE_ORDER_MARK = "\ufeff";

/** The decimal mark of the frame's numbers, unless they have none or both. */
function agreedMark(frame: Frame, part: "certain" | "spelling"): DecimalMark | undefined {
  const marks = new Set([...frameColumns(frame).values()].flatMap((column) => column[part].decimal ?? []));
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Sees what the reader drops, so that the file can be written as it came. */
export class StyleSniffer {
  /** The first bytes, which a pipe may give one at a time. */
  readonly #start: number[] = [];
  #lineEnd = "";
  #newline?: string;

  constructor(
    private readonly inner: ReturnType<typeof createDecoder>,
    private readonly options: CsvOptions,
  ) {}

  readonly decode = (bytes?: Uint8Array): string => {
    this.#start.push(...(bytes?.subarray(0, 3 - this.#start.length) ?? []));
    const text = this.inner(bytes);
    this.#newline ??= /\r\n|\n|\r(?=.)/s.exec(this.#lineEnd + text)?.[0];
    this.#lineEnd = text.slice(-1);
    return text;
  };

  /** `frame` has the file's first rows. */
  style({ dialect, hint }: CsvStream, frame: Frame): CsvStyle {
    const { encoding, decimal } = this.options;
    // The output is UTF-8. Without the mark, Excel would read it in the encoding that the input had.
    const hasMark =
      Buffer.from(this.#start).toString() === BYTE_ORDER_MARK ||
      new TextDecoder(encoding).encoding !== "utf-8";
    const newline = this.#newline ?? "\n";
    const delimiter = dialect.delimiter === NO_DELIMITER ? "," : dialect.delimiter;
    const start = (hasMark ? BYTE_ORDER_MARK : "") + hint.replace("\n", newline);
    // Spreadsheets separate cells with semicolons where the decimal mark is the comma.
    const usual = delimiter.trim() === ";" ? (agreedMark(frame, "spelling") ?? ",") : ".";
    return { start, delimiter, newline, decimal: decimal ?? agreedMark(frame, "certain") ?? usual };
  }
}
