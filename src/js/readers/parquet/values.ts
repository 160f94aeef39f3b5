// From the values that a Parquet file stores to cells, by the column's logical type.

import type { SchemaElement } from "hyparquet";
import { DEFAULT_PARSERS, parseFloat16 } from "hyparquet/src/convert.js";
import { DAY } from "../../schema/read/dates.js";
import { checkCellLength } from "../table/limits.js";
import { clockText, dateText } from "../table/moments.js";
import { zonedText } from "./zones.js";

export type Value = string | number | boolean;
/** Its argument has the column's physical type. */
export type Convert = (stored: never) => Value;

/** Thrown for bytes that are not marked as text, and are none. */
export class BinaryData extends Error {}

const JULIAN_DAY_OF_1970 = 2_440_588;
/** The widest decimal that any writer makes has 256 bits. */
const DECIMAL_BYTES = 32;
const TICKS_PER_MILLISECOND: Record<string, bigint> = { MILLIS: 1n, MICROS: 1000n, NANOS: 1_000_000n };
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** An integer that a float64 would round keeps its digits. */
function integer(value: bigint): Value {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

/** The shortest decimal that gives this float32, which is what a CSV file has: 0.1 and not 0.10000000149. */
function shortest(value: number): number {
  const magnitude = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 6; digits <= 9; digits++) {
    const scale = POWERS_OF_TEN[digits - 1 - magnitude];
    const rounded = scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

function decimal(stored: number | bigint | Uint8Array, scale: number): Value {
  if (typeof stored !== "object") return scale ? Number(`${stored}e${-scale}`) : integer(BigInt(stored));
  if (stored.length > DECIMAL_BYTES) throw new Error("a decimal is too long");
  const unsigned = stored.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return decimal(BigInt.asIntN(8 * stored.length, unsigned), scale);
}

function milliseconds(stored: number | bigint, unit: string): number {
  const [ticks, per] = [BigInt(stored), TICKS_PER_MILLISECOND[unit]];
  return Number(ticks / per) - (ticks % per < 0n ? 1 : 0);
}

function text(bytes: Uint8Array, isMarked: boolean): string {
  checkCellLength(bytes.length);
  try {
    return decoder.decode(bytes);
  } catch (error) {
    throw isMarked ? error : new BinaryData();
  }
}

/** Gives nothing for a type that has no cells, such as a geometry. Timestamps are written by the clock of `zone`. */
export function converterFor(element: SchemaElement, zone?: string): Convert | undefined {
  const { type, logical_type: logical, converted_type: legacy = "" } = element;
  const [legacyKind, legacyUnit] = legacy.split("_");
  const kind = logical?.type ?? legacyKind;
  const unit = logical && "unit" in logical ? logical.unit : legacyUnit;
  const moment = zone ? zonedText(zone) : dateText;
  if (kind === "DATE") return (days: number) => dateText(days * DAY);
  if (kind === "TIME") return (ticks: number | bigint) => clockText(milliseconds(ticks, unit));
  if (kind === "TIMESTAMP") return (ticks: bigint) => moment(milliseconds(ticks, unit));
  if (kind === "DECIMAL") {
    const scale = (logical?.type === "DECIMAL" ? logical.scale : element.scale) ?? 0;
    return (stored: number | bigint | Uint8Array) => decimal(stored, scale);
  }
  if (kind === "FLOAT16") return (bytes: Uint8Array) => Number(parseFloat16(bytes));
  if (kind === "UUID") return DEFAULT_PARSERS.uuidFromBytes;
  if (["BSON", "INTERVAL", "GEOMETRY", "GEOGRAPHY"].includes(kind)) return undefined;
  const isUnsigned = logical?.type === "INTEGER" ? !logical.isSigned : kind === "UINT";
  switch (type) {
    case "INT96":
      // Spark's timestamps: a Julian day above the nanoseconds of that day.
      return (bits: bigint) =>
        moment(
          (Number(bits >> 64n) - JULIAN_DAY_OF_1970) * DAY + milliseconds(BigInt.asUintN(64, bits), "NANOS"),
        );
    case "INT64":
      return (value: bigint) => integer(isUnsigned ? BigInt.asUintN(64, value) : value);
    case "INT32":
      return (value: number) => (isUnsigned ? value >>> 0 : value);
    case "FLOAT":
      return shortest;
    case "DOUBLE":
    case "BOOLEAN":
      return (value: number | boolean) => value;
    default:
      return (bytes: Uint8Array) => text(bytes, kind !== "");
  }
}
