// Everything that a runtime without workers can ask of a model. It runs unchanged in each runtime.

import { exportLightGbm, importModel } from "coppice/interop";
import { CoppiceError, loadModel } from "coppice/predict";

function ask(model, rows) {
  return {
    one: rows.map((row) => [
      model.predict(row),
      model.margins(row),
      model.classes && model.probabilities(row),
    ]),
    batch: [...model.predictBatch(rows, { output: model.classes ? "probability" : "value" })],
    reasons: rows.slice(0, 3).map((row) => model.explain(row)),
    shapes: model.shapes?.(),
    importance: model.importance(),
    saved: model.save().reduce((sum, byte) => (sum * 31 + byte) | 0, 0),
  };
}

/** Takes and gives JSON text. Files come as arrays of bytes. */
export async function answers(request) {
  const { trees, orders, foreign, penguins, topics, documents } = JSON.parse(request);
  const open = (read, files) => Promise.all(files.map((file) => read(Uint8Array.from(file))));
  const [[themes], imported] = [await open(loadModel, [topics]), await open(importModel, foreign)];
  return JSON.stringify({
    trees: (await open(loadModel, trees)).map((model) => ask(model, orders)),
    imported: imported.map((model) => ask(model, penguins)),
    exported: await exportLightGbm(imported[0]),
    mixtures: documents.map((text) => themes.infer(text)),
    refusal: await loadModel(new Uint8Array(9)).catch((error) => error instanceof CoppiceError && error.code),
  });
}
