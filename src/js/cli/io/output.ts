// Standard output, and files that are replaced only once the new one is whole.

import { randomUUID } from "node:crypto";
import { type BigIntStats, constants, fstatSync, rmSync, statSync, writeFile } from "node:fs";
import { access, open, realpath, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { cannot, Failure, refuseUsage } from "../failure.js";
import { atExit } from "./signals.js";

export interface Output {
  isStandard: boolean;
  write(data: string | Uint8Array): Promise<void>;
  /** Puts the file in its place. Without this call, what was there stays. */
  finish(): Promise<void>;
}

const [STDIN, STDOUT] = [0, 1];

/** `-` is the standard stream `descriptor`. A file that cannot be looked at fails later, when it is opened. */
function statusOf(path: string, descriptor: number): BigIntStats | undefined {
  try {
    return path === "-" ? fstatSync(descriptor, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

const areSame = (a?: BigIntStats, b?: BigIntStats): boolean => !!a && a.ino === b?.ino && a.dev === b.dev;

/** Refuses an output that would destroy one of the `inputs`. */
export function protectInputs(path: string, inputs: (string | undefined)[]): void {
  const output = statusOf(path, STDOUT);
  const input = inputs.find((name) => name && output?.isFile() && areSame(output, statusOf(name, STDIN)));
  if (input) refuseUsage(`The output would overwrite the input ${input}. Give --out another file.`);
}

async function writing<T>(name: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    // A reader such as `head` has all that it wants.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") throw new Failure(0, "");
    throw cannot(`write ${name}`, error);
  }
}

function standardOutput(): Output {
  // To a file, Node's stream takes a write that was cut short by a full disk for a whole one.
  const write = statusOf("-", STDOUT)?.isFile()
    ? (data: string | Uint8Array) => promisify(writeFile)(STDOUT, data)
    : (data: string | Uint8Array) =>
        new Promise<void>((resolve, reject) => {
          process.stdout.write(data, (error) => (error ? reject(error) : resolve()));
        });
  return {
    isStandard: true,
    write: (data) => writing("standard output", () => write(data)),
    finish: async () => {},
  };
}

async function fileOutput(path: string, before?: BigIntStats): Promise<Output> {
  // A device or a named pipe cannot be replaced, and a folder fails to open.
  const isDirect = (before && !before.isFile()) || /[/\\]$/.test(path);
  // A link keeps pointing to the file.
  const target = before?.isFile() ? await realpath(path) : path;
  if (before) await access(target, constants.W_OK);
  const written = isDirect ? target : join(dirname(target), `.coppice-${randomUUID()}.tmp`);
  const file = await open(written, isDirect ? "w" : "wx");
  if (!isDirect) atExit(() => rmSync(written, { force: true }));
  if (before?.isFile()) await file.chmod(Number(before.mode) & 0o777);
  const finish = async (): Promise<void> => {
    if (!isDirect) await file.sync();
    await file.close();
    if (!isDirect) await rename(written, target);
  };
  return {
    isStandard: false,
    write: (data) => writing(path, () => file.writeFile(data)),
    finish: () => writing(path, finish),
  };
}

/** Opens the output at once, so that a place that cannot be written is refused before the work is done. */
export async function openOutput(path = "-"): Promise<Output> {
  const before = statusOf(path, STDOUT);
  if (path === "-" || areSame(before, statusOf("-", STDOUT))) return standardOutput();
  return writing(path, () => fileOutput(path, before));
}

export async function openModelOutput(path = "-"): Promise<Output> {
  const output = await openOutput(path);
  if (output.isStandard && process.stdout.isTTY)
    refuseUsage("A model's file is not text. Name a file with --out, or redirect the output.");
  return output;
}

export async function writeWhole(output: Output, data: string | Uint8Array): Promise<void> {
  await output.write(data);
  await output.finish();
}

export const printLines = (lines: string[]): Promise<void> => standardOutput().write(`${lines.join("\n")}\n`);
