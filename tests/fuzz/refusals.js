// Makes every oversized call, and prints how each ended and what it cost. limits.test.js caps this process's heap.

import { LIMITS, OVERSIZED } from "./oversized.js";

for (const [limit, calls] of Object.entries(OVERSIZED)) {
  for (const call of calls) {
    const [cpu, resident] = [process.cpuUsage(), process.resourceUsage().maxRSS];
    const error = await Promise.resolve(LIMITS[limit] + 1)
      .then(call)
      .then(
        () => ({}),
        (error) => error,
      );
    const { user, system } = process.cpuUsage(cpu);
    const grownBytes = (process.resourceUsage().maxRSS - resident) * 1024;
    const { name, code, message } = error;
    console.log(
      JSON.stringify({ limit, name, code, message, cpuSeconds: (user + system) / 1e6, grownBytes }),
    );
  }
}
