// A plain number has only digits, a minus sign and a decimal mark. It is held as its digits, which make a whole
// number, and a one-byte shape, which says where the mark was. The two give its text back.

/** The shape of a plain number is its count of decimals, plus this if its mark is a comma. */
export const COMMA = 16;
/** Text that is exactly what JavaScript prints for a number, with too many digits to be plain. */
export const PRINTED = 32;
/** A cell that was a number already. */
export const NATIVE = 33;

/** With at most this many digits, dividing by a power of ten gives the float64 that prints back the same. */
const PLAIN_DIGITS = 15;
/** By shape, what the digits are divided by. */
export const DIVISORS = Float64Array.from({ length: NATIVE + 1 }, (_, shape) =>
  Number(`1e${shape < PRINTED ? shape % COMMA : 0}`),
);
const [ZERO, MINUS, POINT_MARK, COMMA_MARK] = [..."0-.,"].map((mark) => mark.charCodeAt(0));

/** For the shapes `PRINTED` and `NATIVE`, `digits` is the number itself. */
export interface Plain {
  digits: number;
  shape: number;
}

/** Says whether `cell` is a plain number, and if so fills in `plain`. */
export function parsePlain(cell: string, plain: Plain): boolean {
  const end = cell.length;
  const first = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let mark = end;
  let shape = 0;
  for (let at = first; at < end; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (mark === end && (code === POINT_MARK || code === COMMA_MARK)) {
      mark = at;
      shape = code === COMMA_MARK ? COMMA : 0;
    } else return false;
  }
  const whole = mark - first;
  const decimals = mark === end ? 0 : end - mark - 1;
  if (whole === 0 || mark === end - 1 || (first && digits === 0)) return false;
  if (whole > 1 && cell.charCodeAt(first) === ZERO) return false;
  if (whole + decimals > PLAIN_DIGITS) {
    plain.digits = Number(cell);
    plain.shape = PRINTED;
    return decimals > 0 && String(plain.digits) === cell;
  }
  plain.digits = first ? -digits : digits;
  plain.shape = shape + decimals;
  return true;
}

/** The number, if the mark is a decimal mark. */
export const plainValue = (digits: number, shape: number): number => digits / DIVISORS[shape];

export function plainText(digits: number, shape: number): string {
  if (shape === 0 || shape >= PRINTED) return String(digits);
  const text = plainValue(digits, shape).toFixed(shape % COMMA);
  return shape < COMMA ? text : text.replace(".", ",");
}

/** Whether the mark could also separate thousands, as in 1.234. */
export const mayBeGrouped = (digits: number, shape: number): boolean =>
  shape % COMMA === 3 && Math.abs(digits) >= 1e3 && Math.abs(digits) < 1e6;
