// What every consumer project does: it uses each entry, and sums up the results.
import { trainBoostedTrees, trainTopics } from "coppice";
import { readCsv } from "coppice/csv";
import { readTable } from "coppice/files";
import { exportLightGbm } from "coppice/interop";
import { CoppiceError, loadModel } from "coppice/predict";

async function digest(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
}

export async function exercise() {
  const lines = Array.from(
    { length: 400 },
    (_, i) => `${i % 37},${["red", "blue"][i % 2]},${(i % 37) * (1 + (i % 2))}`,
  );
  const table = await readCsv(["size,colour,price", ...lines].join("\n"));
  const trees = await trainBoostedTrees(table, {
    target: "price",
    rounds: 30,
    learningRate: 0.3,
    threads: 2,
  });
  const loaded = await loadModel(trees.save(), { expect: "trees" });

  // German, so that the stop lists are loaded too.
  const themes = ["der Hund und die Katze im Garten", "das Brot und der Käse auf dem Tisch"];
  const texts = Array.from({ length: 40 }, (_, i) => themes[i % 2]);
  const text = { language: "de", maxDocumentShare: 1 };
  const topics = await trainTopics(texts, { topics: 2, iterations: 20, threads: 2, text });

  return {
    threads: trees.report.threads,
    trees: await digest(trees.save()),
    topics: await digest(topics.save()),
    price: loaded.predict({ size: 20, colour: "blue" }),
    fromJson: (await readTable(JSON.stringify([...table]))).at(-1),
    exported: (await exportLightGbm(loaded)).length,
    oneErrorClass: await trainBoostedTrees([], { target: "y" }).catch(
      (error) => error instanceof CoppiceError,
    ),
  };
}
