// Bundles a Worker as Wrangler does, and serves it with workerd on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { projectRoot } from "./server.js";

const { default: workerd, compatibilityDate } = createRequire(import.meta.url)("workerd");

/**
 * Resolves with `{ url, close }`. `folder` is a scratch folder that holds every `.coppice` file that `script`
 * imports. `condition` picks the package's build: workerd also serves for "edge-light", whose rules it shares.
 */
export async function startWorker(script, folder, condition = "workerd") {
  const modules = new Map([["worker.js", "esModule"]]);
  const binaries = {
    name: "binaries",
    setup(bundler) {
      bundler.onResolve({ filter: /\.(coppice|wasm|wasm\?module)$/ }, ({ path, resolveDir }) => {
        const name = basename(path).replace("?module", "");
        const isWasm = name.endsWith(".wasm");
        if (isWasm && path.endsWith("?module") !== (condition === "edge-light")) {
          throw new Error(`${condition} cannot import ${path}`);
        }
        if (isWasm) copyFileSync(join(resolveDir, path.replace("?module", "")), join(folder, name));
        modules.set(name, isWasm ? "wasm" : "data");
        return { path: `./${name}`, external: true };
      });
    },
  };
  const outfile = join(folder, "worker.js");
  const conditions = [condition, "worker", "browser"];
  await build({
    stdin: { contents: script, resolveDir: projectRoot },
    outfile,
    bundle: true,
    format: "esm",
    conditions,
    plugins: [binaries],
  });

  const listed = [...modules].map(([name, type]) => `(name = "${name}", ${type} = embed "${name}")`);
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (modules = [${listed}], compatibilityDate = "${compatibilityDate}")),
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
  writeFileSync(join(folder, "config.capnp"), config);
  const server = spawn(workerd, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const ended = once(server, "exit");
  const { value } = await createInterface({ input: server.stdio[3] })[Symbol.asyncIterator]().next();
  if (!value) throw new Error(`workerd ended with ${await ended}`);
  return { url: `http://127.0.0.1:${JSON.parse(value).port}/`, close: () => server.kill("SIGKILL") && ended };
}
