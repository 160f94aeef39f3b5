// A part of a file to predict: its rows as the model reads them, and as they are to be written back.

import type { DecimalMark } from "../../core/spelling.js";
import type { Frame, Label } from "../../core/types.js";
import type { Schema } from "../../schema/schema.js";

/** A cell to write. It is null where there is no value. */
export type Field = Label | null;

/** What the chunks are read for. A topic model's column may be known only once the first has been scored. */
export interface Reader {
  readonly schema: Schema;
}

/** How a CSV file is written. */
export interface CsvStyle {
  /** The byte order mark and the `sep=` line, if the file has them. */
  start: string;
  delimiter: string;
  newline: string;
  decimal: DecimalMark;
}

export interface Layout {
  /** A name of its own for each column. */
  names: string[];
  csv?: CsvStyle;
}

/** A row of the file. Titles, blank rows and notes are neither data nor the header. */
export interface FileRecord {
  cells: Field[];
  /** Its row in the chunk's frame, if it is data. */
  row?: number;
  isHeader?: boolean;
  /** How many blank rows in a row it stands for. */
  copies?: number;
}

export interface Chunk {
  layout: Layout;
  frame: Frame;
  records: Iterable<FileRecord>;
  /** Where it lies in the file, from 0 to 1. Both are 0 if the file's size is not known. */
  share: { from: number; to: number };
}
