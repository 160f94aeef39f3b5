import { defineConfig, type Plugin } from "vite";
import { integrityOf, offline } from "./offline/plugin.js";
import { SAMPLE_FILES } from "./samples/files.js";

const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const made = new Map<string, string>();

/** Makes `samples/NAME.csv` from the dev dependencies, and gives the page their hashes. */
const samples: Plugin = {
  name: "samples",
  async config(_, { command }) {
    if (command === "build") for (const [name, make] of SAMPLE_FILES) made.set(name, await make());
    const hashes = Object.fromEntries(Array.from(made, ([name, text]) => [name, integrityOf(text)]));
    return { define: { SAMPLE_HASHES: JSON.stringify(hashes) } };
  },
  generateBundle() {
    for (const [name, source] of made)
      this.emitFile({ type: "asset", fileName: `samples/${name}.csv`, source });
  },
  configureServer(server) {
    for (const [name, make] of SAMPLE_FILES) {
      server.middlewares.use(`/samples/${name}.csv`, async (_, response) => response.end(await make()));
    }
  },
};

export default defineConfig({
  base: "./",
  plugins: [samples, offline],
  worker: { format: "es" },
  server: { headers },
  preview: { headers },
  build: {
    target: "es2022",
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // Making the samples takes most of the build's time, which Rolldown would report as a slow plugin.
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
