// JSON as XGBoost and Python write it: with `NaN`, `Infinity` and 64-bit integers.

const BEYOND_STANDARD = /NaN|Infinity|(?<![\d.eE+-])-?\d{16,20}(?![\d.eE])/;
/** Strings are matched too, so that what is inside them is left alone. */
const STRING_OR_BEYOND = new RegExp(`${/"[^"\\]*(?:\\.?[^"\\]*)*"?/.source}|${BEYOND_STANDARD.source}`, "gs");

/** An integer as a number if that is exact, and otherwise as its digits. */
export const exactInteger = (value: bigint): number | string =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

/** Whether this is what `exactInteger` gives for a large integer. */
export const isLargeInteger = (value: unknown): value is string =>
  typeof value === "string" && /^-?\d{16,20}$/.test(value);

function standardToken(token: string): string {
  if (token.startsWith('"')) return token;
  if (token === "NaN") return "null";
  return token === "Infinity" ? "1e999" : JSON.stringify(exactInteger(BigInt(token)));
}

/** `NaN` becomes `null`, and an integer that a number would round becomes its digits. */
export const parsePythonJson = (text: string): unknown =>
  JSON.parse(BEYOND_STANDARD.test(text) ? text.replace(STRING_OR_BEYOND, standardToken) : text);
