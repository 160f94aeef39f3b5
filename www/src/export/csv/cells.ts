// One cell of a CSV file, read and written.

/** How a file marks its cells. A file of one column has no `separator`. */
export interface Dialect {
  separator?: string;
  /** Whether a backslash makes the next quote, separator, line end or backslash part of a cell. */
  escapes: boolean;
}

const FORMULA = /^\s*[=+\-@]/;
/** With its currency or unit. */
const SIGNED_NUMBER =
  /^[-+]\s?\p{Sc}?\s?(?:[\d.,][\d.,'\s]*(?:e[-+]?\d+)?[%\p{Sc}°\p{L}²³]{0,4}|inf|infinity)$/iu;
const PHONE_NUMBER = /^\+[\d\s()./-]+(?:(?:x|ext\.?)\s?\d+)?$/i;
const DASHES = /^[-+]+$/;

function isFormula(text: string): boolean {
  return FORMULA.test(text) && ![SIGNED_NUMBER, PHONE_NUMBER, DASHES].some((kind) => kind.test(text.trim()));
}

/** The text of a cell that is written as `raw`. */
export function readCell(raw: string, { separator = "", escapes }: Dialect): string {
  const isQuoted = raw.startsWith('"');
  const inner = (isQuoted ? raw.trimEnd().slice(1, -1) : raw).replace(/\r\n?/g, "\n");
  if (!isQuoted && !escapes) return inner;
  return inner.replace(escapes ? /\\.|""/gs : /""/g, (pair) =>
    (pair === '""' ? isQuoted : `"\\\n${separator[0]}`.includes(pair[1])) ? pair[1] : pair,
  );
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Nothing else changes. */
export function guardCell(raw: string, dialect: Dialect): string {
  if (!/^"?\s*[=+\-@]/.test(raw) || !isFormula(readCell(raw, dialect))) return raw;
  return raw.replace(/^"?/, "$&'");
}

export function writeCell(text: string, { separator = ",", escapes }: Dialect): string {
  const cell = isFormula(text) ? `'${text}` : text;
  if (!/["\\\r\n]/.test(cell) && !cell.includes(separator[0])) return cell;
  return `"${(escapes ? cell.replaceAll("\\", "\\\\") : cell).replaceAll('"', '""')}"`;
}
