import { getSystemErrorMap } from "node:util";

export const BAD_DATA = 1;
export const BAD_USAGE = 2;

/** Ends the command with one line on standard error. */
export class Failure extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refuseUsage(message: string): never {
  throw new Failure(BAD_USAGE, message);
}

/** The failure for an error of the file system. `action` is such as `read sales.csv`. */
export function cannot(action: string, error: unknown): Failure {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  const reason = code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new Failure(BAD_DATA, `Cannot ${action}: ${reason}.`);
}
