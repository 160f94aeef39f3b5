// Universal Binary JSON as XGBoost writes it. Counts are checked against the bytes left before anything is
// allocated, and nesting is bounded, which the packages on npm do not do.

import { CoppiceError } from "../../core/errors.js";
import { MAX_IMPORT_DEPTH } from "../../core/limits.js";
import { exactInteger } from "../common/json.js";
import { cutOff, malformed } from "../common/refusals.js";

type NumberType = [bytes: number, read: (view: DataView, at: number) => number | string];

const NUMBERS = new Map<string, NumberType>([
  ["i", [1, (view, at) => view.getInt8(at)]],
  ["U", [1, (view, at) => view.getUint8(at)]],
  ["I", [2, (view, at) => view.getInt16(at)]],
  ["l", [4, (view, at) => view.getInt32(at)]],
  ["L", [8, (view, at) => exactInteger(view.getBigInt64(at))]],
  ["d", [4, (view, at) => view.getFloat32(at)]],
  ["D", [8, (view, at) => view.getFloat64(at)]],
]);

export function parseUbjson(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder();
  let at = 0;

  function take(length: number): number {
    if (length > bytes.length - at) cutOff();
    at += length;
    return at - length;
  }
  const marker = (): string => String.fromCharCode(bytes[take(1)]);
  /** Takes the next marker if it is `wanted`. */
  function accept(wanted: string): boolean {
    if (bytes[at] !== wanted.charCodeAt(0)) return false;
    at++;
    return true;
  }
  const numberType = (type: string): NumberType =>
    NUMBERS.get(type) ?? malformed(`its UBJSON has an unknown marker at byte ${at - 1}`);
  const number = ([size, read]: NumberType) => read(view, take(size));

  function length(): number {
    const items = Number(number(numberType(marker())));
    if (!Number.isInteger(items) || items < 0) malformed(`its UBJSON has a length of ${items}`);
    return items > bytes.length - at ? cutOff() : items;
  }
  const text = (): string => decoder.decode(bytes.subarray(take(length()), at));

  function container(close: string, depth: number): unknown {
    if (depth > MAX_IMPORT_DEPTH) {
      throw new CoppiceError("LIMIT_EXCEEDED", `The file nests deeper than ${MAX_IMPORT_DEPTH} levels.`);
    }
    // A container may state the type of its items, and may state their number in place of a closing marker.
    const type = accept("$") ? numberType(marker()) : undefined;
    const total = accept("#") ? length() : undefined;
    const items: unknown[] = [];
    while (total === undefined ? !accept(close) : items.length < total) {
      const key = close === "}" ? text() : undefined;
      const item = type ? number(type) : value(depth + 1);
      items.push(key === undefined ? item : [key, item]);
    }
    return close === "}" ? Object.fromEntries(items as [string, unknown][]) : items;
  }

  function value(depth: number): unknown {
    const type = marker();
    if (type === "{" || type === "[") return container(type === "{" ? "}" : "]", depth);
    if (type === "S") return text();
    if (type === "T" || type === "F") return type === "T";
    return type === "Z" ? null : number(numberType(type));
  }

  return value(1);
}
