// Makes every oversized call, and prints how each ended and what it cost. limits.test.js caps this process's heap.

import { trainForest } from "coppice";
import { LIMITS, OVERSIZED } from "./oversized.js";

// The workers start now, so that no refusal is charged for them.
await trainForest({ x: [1, 2, 3], y: [1, 2, 4] }, { target: "y", trees: 1 });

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
