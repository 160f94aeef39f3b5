// Runs the built command line in a scratch folder, and makes tables for it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";
import { randomStream } from "./random.js";
import { scratchFolder } from "./scratch.js";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
export const folder = scratchFolder();

export const fixturePath = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
export const readBack = (name) => readFileSync(join(folder, name));

export function put(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

/** Starts a program. `ended` resolves with `{ status, signal, stdout, bytes, stderr }`. */
export function startProgram(program, args, cwd = folder) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, TERM: "xterm" },
    timeout: 120_000,
    killSignal: "SIGKILL",
  });
  const [out, err] = [[], []];
  child.stdout.on("data", (data) => out.push(data));
  child.stderr.on("data", (data) => err.push(data));
  // The program may end before it has read its input.
  child.stdin.on("error", () => {});
  const ended = new Promise((resolve) => {
    child.on("close", (status, signal) => {
      const bytes = Buffer.concat(out);
      resolve({ status, signal, stdout: String(bytes), bytes, stderr: String(Buffer.concat(err)) });
    });
  });
  return { child, ended };
}

/** `args` is an array, or a string to split at its spaces. */
export const start = (args, nodeFlags = []) =>
  startProgram(process.execPath, [...nodeFlags, CLI, ...(Array.isArray(args) ? args : args.split(" "))]);

export function run(args, input) {
  const { child, ended } = start(args);
  child.stdin.end(input);
  return ended;
}

/** Runs a line of the shell, in which `coppice` is the command line. */
export const shell = (line) =>
  startProgram("sh", [
    "-c",
    `node=$0 cli=$1; coppice() { "$node" "$cli" "$@"; }; ${line}`,
    process.execPath,
    CLI,
  ]).ended;

export async function succeeds(args, input) {
  const result = await run(args, input);
  assert.equal(result.status, 0, result.stderr);
  return result;
}

/** Checks that a run ended with `status` and one line that matches `pattern`. */
export async function assertRefused(running, status, pattern) {
  const result = await running;
  assert.match(result.stderr, /^coppice: .*\n$/);
  assert.match(result.stderr, pattern);
  assert.equal(result.status, status, result.stderr);
}

export const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
export const toCsv = (rows) => `${Papa.unparse(rows, { newline: "\n" })}\n`;

export function sales(count, seed = 1) {
  const random = randomStream(seed);
  return Array.from({ length: count }, () => {
    const [area, place] = [Math.round(300 + 900 * random()) / 10, Math.floor(3 * random())];
    const price = Math.round(20 * area + 300 * place + 400 * random());
    const sold = area + 40 * random() > 95 ? "yes" : "no";
    return { area, town: ["Ash", "Elm", "Oak"][place], noise: Math.round(1000 * random()) / 10, price, sold };
  });
}
