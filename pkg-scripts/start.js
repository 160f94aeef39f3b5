// npm start: builds, trains a model of each kind, and serves the demo. PORT sets the port.
import { join } from "node:path";
import { installAndBuild } from "./setup.js";
import { root, runTool } from "./shell.js";

installAndBuild();
await import(new URL("../examples/tour.js", import.meta.url).href);
runTool("vite", "vite", ["build", "www", "--logLevel", "warn"]);

const { preview } = await import("vite");
const server = await preview({
  root: join(root, "www"),
  preview: { port: Number(process.env.PORT ?? 4173) },
});
console.log(`\nThe demo is at ${server.resolvedUrls?.local[0]} (Ctrl+C stops it)`);
