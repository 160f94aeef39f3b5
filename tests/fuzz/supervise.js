import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const CAMPAIGN = fileURLToPath(new URL("campaign.js", import.meta.url));
const HANG_MILLISECONDS = 90_000;

export const TARGETS = readdirSync(new URL("targets", import.meta.url)).map((file) =>
  file.replace(".js", ""),
);

/**
 * Runs cases from `first` on, up to a count of `cases` or for `seconds`, in a process with a 512 MB heap.
 * A case that hangs or kills the process is a fault like any other, and the run goes on after it.
 */
export async function fuzz(name, { first = 0, cases = Infinity, seconds = Infinity }) {
  const result = { cases: 0, opened: 0, faults: [] };
  const end = performance.now() + seconds * 1000;
  while (result.cases < cases && performance.now() < end) {
    const job = {
      name,
      first: first + result.cases,
      cases: cases - result.cases,
      seconds: (end - performance.now()) / 1000,
    };
    const child = spawn(process.execPath, ["--max-old-space-size=512", CAMPAIGN, JSON.stringify(job)], {
      stdio: ["ignore", "inherit", "pipe", "pipe"],
    });
    const ended = Promise.all([once(child, "close"), text(child.stderr)]);
    // A target trains its sound files before the first case.
    let watchdog = setTimeout(() => child.kill("SIGKILL"), 4 * HANG_MILLISECONDS);
    let index;
    for await (const line of createInterface({ input: child.stdio[3] })) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => child.kill("SIGKILL"), HANG_MILLISECONDS);
      const message = JSON.parse(line);
      if ("started" in message) [index, result.cases] = [message.started, result.cases + 1];
      else if ("opened" in message) result.opened++;
      else result.faults.push({ index, message: message.fault });
    }
    const [[code], errors] = await ended;
    clearTimeout(watchdog);
    if (code === 0) break;
    if (index === undefined) throw new Error(`The target ${name} did not start.\n${errors}`);
    result.faults.push({ index, message: child.killed ? "It hangs." : errors.slice(0, 2000) });
  }
  return result;
}
