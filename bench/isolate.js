import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/**
 * Runs a script in a new Node process, for cold starts and for peak memory.
 * The script reads JSON from `process.argv[2]`, and prints JSON as its last line.
 * @param {URL} script
 * @param {unknown} request
 */
export function inNewProcess(script, request) {
  const output = execFileSync(process.execPath, [fileURLToPath(script), JSON.stringify(request)], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output.slice(output.trimEnd().lastIndexOf("\n") + 1));
}
