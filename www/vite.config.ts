import { defineConfig, type Plugin } from "vite";
import { offline } from "./offline/plugin.js";
import { SAMPLE_FILES } from "./samples/files.js";

const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Makes `samples/NAME.csv` from the dev dependencies. */
const samples: Plugin = {
  name: "samples",
  async generateBundle() {
    for (const [name, make] of SAMPLE_FILES) {
      this.emitFile({ type: "asset", fileName: `samples/${name}.csv`, source: await make() });
    }
  },
  configureServer(server) {
    for (const [name, make] of SAMPLE_FILES) {
      server.middlewares.use(`/samples/${name}.csv`, async (_, response) => response.end(await make()));
    }
  },
};

export default defineConfig({
  base: "./",
  plugins: [samples, offline()],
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
