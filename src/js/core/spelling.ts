export type DecimalMark = "." | ",";
export type DateOrder = "dmy" | "mdy";

/** How a column's cells are written. It is plain JSON, and empty where every cell has only one reading. */
export interface Spelling {
  decimal?: DecimalMark;
  /** `%`, a currency or a unit of measure that the numbers may carry. */
  unit?: string;
  /** A bound such as `<5` is read as its number. */
  bounds?: true;
  dateOrder?: DateOrder;
  /** Some cells had the other mark or order, so such a cell in a later file says nothing of the cells beside it. */
  mixed?: true;
  /** Two-digit years are in the hundred years that start with this one. */
  firstYear?: number;
  /** The month, from 1, of each name that is not English. Names are in lower case, without a point. */
  months?: Record<string, number>;
  /** The dates are calendar days, so a `Date` at local midnight means that day. */
  days?: true;
  /** A number among the dates is a year or a spreadsheet's serial date. */
  serial?: true;
  /** The words for false and true in lower case, if they are not English. */
  booleans?: string[];
  /** The caller's words for missing. Among levels and texts they replace the usual ones. */
  missing?: string[];
  /** A cell that cannot be read and has no digit, such as `POA`, is missing. */
  words?: true;
  /** Any other cell that cannot be read, such as `12..5`, is missing. */
  strays?: true;
}
