// Node 20 counts all of the host's cores, even in a container that may use the time of only one.
import { readFileSync } from "node:fs";

/** A file's words, or none where there is no such file. */
function wordsOf(path: string): string[] {
  try {
    return readFileSync(path, "utf8").trim().split(/\s+/);
  } catch {
    return [];
  }
}

/** How many cores' worth of time Linux gives this container, rounded up. Infinity if there is no limit. */
export function cpuQuota(): number {
  // Deno's own count follows the quota, and it would ask the user's permission for these files.
  if (process.platform !== "linux" || process.versions.deno) return Number.POSITIVE_INFINITY;
  // Version 2 of cgroups has one file with both numbers, and version 1 has a file for each.
  const [quota, period] = ["cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]
    .flatMap((file) => wordsOf(`/sys/fs/cgroup/${file}`))
    .map(Number);
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY;
}
