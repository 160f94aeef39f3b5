import { fileURLToPath } from "node:url";

export default {
  // Next itself is installed in tests/packaging.
  outputFileTracingRoot: fileURLToPath(new URL("../..", import.meta.url)),
  headers: () => [
    {
      source: "/:path*",
      headers: [
        { key: "Cross-Origin-Opener-Policy", value: "same-origin" },
        { key: "Cross-Origin-Embedder-Policy", value: "require-corp" },
      ],
    },
  ],
};
