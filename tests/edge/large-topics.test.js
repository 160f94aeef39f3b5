import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { topicsFromCounts } from "coppice/interop";
import { scratchFolder } from "../support/scratch.js";
import { projectRoot } from "../support/server.js";
import { startWorker } from "../support/workerd.js";

const [WORDS, TOPICS, TOPICS_OF_A_WORD] = [50_000, 1000, 40];

const entries = { length: WORDS * TOPICS_OF_A_WORD };
const stride = TOPICS / TOPICS_OF_A_WORD;
const counts = {
  format: "csr",
  indptr: Uint32Array.from({ length: WORDS + 1 }, (_, word) => word * TOPICS_OF_A_WORD),
  indices: Uint32Array.from(
    entries,
    (_, at) => (at % TOPICS_OF_A_WORD) * stride + (Math.floor(at / TOPICS_OF_A_WORD) % stride),
  ),
  values: Uint32Array.from(entries, (_, at) => 1 + (at % 7) ** 3),
  shape: [WORDS, TOPICS],
};
const vocabulary = Array.from({ length: WORDS }, (_, word) => `word${word}`);
const model = await topicsFromCounts({ counts, vocabulary, alpha: 0.05, beta: 0.01 });
const text = vocabulary.filter((_, word) => word % 125 === 3).join(" ");
const folder = scratchFolder();
writeFileSync(join(folder, "model.coppice"), model.save());

test("a model of 50,000 words and 1,000 topics infers in workerd", async (t) => {
  const script = `
    import { loadModel } from "coppice/predict";
    import bytes from "./model.coppice";
    export default { fetch: async (request) => Response.json((await loadModel(bytes)).infer(await request.text())) };`;
  const worker = await startWorker(script, folder);
  t.after(worker.close);
  assert.deepEqual(await (await fetch(worker.url, { method: "POST", body: text })).json(), model.infer(text));
});

// workerd by itself enforces no memory limit, so this counts what Cloudflare does: the heap, buffers and wasm memory.
test("loading and inferring with it takes less than an edge function's 128 MB", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { loadModel } from "coppice/predict";
    const bytes = readFileSync(process.argv[2]);
    const topics = (await loadModel(bytes)).infer(process.argv[3]).length;
    const { heapTotal, external } = process.memoryUsage();
    console.log(JSON.stringify({ topics, used: heapTotal + external, file: bytes.length }));`;
  const args = ["--input-type=module", "-", join(folder, "model.coppice"), text];
  const { topics, used, file } = JSON.parse(
    execFileSync(process.execPath, args, { input: script, cwd: projectRoot }),
  );
  assert.equal(topics, TOPICS);
  assert.ok(used > 3 * file && used < 128e6, `${used} bytes for a file of ${file}`);
});
