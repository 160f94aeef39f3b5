// The labels of a category, which XGBoost saves from 3.1.

import { CoppiceError } from "../../core/errors.js";
import { isRecord } from "../../core/options.js";
import type { Label } from "../../core/types.js";
import { exactInteger, isLargeInteger } from "../common/json.js";
import { malformed } from "../common/refusals.js";
import { numbers } from "./read-tree.js";

/** The width of each unsigned `type` of array. UBJSON has no such types, and holds their bits as signed. */
const UNSIGNED_BITS = new Map<unknown, number>([
  [12, 16],
  [14, 32],
  [16, 64],
]);

function integerLabel(value: unknown, unsignedBits?: number): Label {
  if (!Number.isSafeInteger(value) && !isLargeInteger(value)) {
    if (!Number.isInteger(value)) malformed("a label is wrong");
    const message = `JSON.parse has rounded the model's label ${value}. Pass the file's text or bytes instead.`;
    throw new CoppiceError("INVALID_MODEL", message);
  }
  const integer = BigInt(value as number | string);
  return exactInteger(unsignedBits ? BigInt.asUintN(unsignedBits, integer) : integer);
}

/** A category's labels are stored as integers, or as UTF-8 bytes with the offset at which each starts. */
export function readLabels(encoding: unknown, countsBytes: boolean): Label[] | undefined {
  if (!isRecord(encoding)) return undefined;
  const values = numbers(encoding, "values");
  if (encoding.offsets === undefined) {
    const bits = UNSIGNED_BITS.get(encoding.type);
    return Array.from(encoding.values as unknown[], (value) => integerLabel(value, bits));
  }
  const offsets = numbers(encoding, "offsets");
  if (offsets.length < 2) return undefined;
  if (!offsets.every((offset, i) => offset >= (offsets[i - 1] ?? 0))) malformed("a label is wrong");
  const bytes = Uint8Array.from(values);
  if (!countsBytes && bytes.some((byte) => byte > 127)) return undefined;
  const decoder = new TextDecoder();
  return offsets.slice(1).map((end, i) => decoder.decode(bytes.subarray(offsets[i], end)));
}
