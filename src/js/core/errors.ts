import { isDate } from "./realm.js";

/** Later releases may add codes. */
export type ErrorCode =
  | "INVALID_OPTION"
  | "INVALID_DATA"
  | "INVALID_MODEL"
  | "UNSUPPORTED_MODEL"
  | "LIMIT_EXCEEDED"
  | "OUT_OF_MEMORY"
  | "WORKER_FAILED"
  | "UNSUPPORTED_RUNTIME";

/** Where in the caller's table or options a problem is. Rows count from 0. */
export interface Place {
  column?: string;
  row?: number;
  option?: string;
}

export class CoppiceError extends Error {
  override readonly name = "CoppiceError";
  readonly code: ErrorCode;
  declare readonly column?: string;
  declare readonly row?: number;
  /** The option that is at fault, or that would settle what the data leaves open. */
  declare readonly option?: string;

  constructor(
    code: ErrorCode,
    message: string,
    { column, row, option, cause }: Place & { cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    if (column !== undefined) this.column = column;
    if (row !== undefined) this.row = row;
    if (option !== undefined) this.option = option;
  }
}

/** A value as a message shows it: short, and with text in quotes. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (Array.isArray(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (isDate(value)) return Number.isNaN(value.getTime()) ? "an invalid Date" : value.toISOString();
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function refuseOption(option: string | undefined, message: string, column?: string): never {
  throw new CoppiceError("INVALID_OPTION", message, { column, option });
}
