// What a model adds to each row of a table.

import { inferTopics, predictTable } from "coppice";
import type { Frame } from "coppice/files";
import { shortPercent } from "../format.js";
import { inSlices } from "../pacing.js";
import type { TopicResult, TreeResult } from "../store.js";
import { hasIntervals, INTERVAL_LEVEL, thresholdOf } from "../tables/decision.js";
import { documentsOf } from "../topics/train.js";
import type { Work } from "../work.js";
import type { OutputColumn } from "./csv/write.js";

/** A column for each of `names`, from row-major `values`. */
const columnsOf = (names: string[], values: Awaited<ReturnType<typeof predictTable>>): OutputColumn[] =>
  names.map((name, at) => ({ name, cell: (row) => values[row * names.length + at] }));

export async function predictions(
  result: TreeResult,
  frame: Frame,
  { signal, onProgress }: Work,
): Promise<OutputColumn[]> {
  const { model, origin } = result;
  const run = { signal, onProgress };
  const values = await predictTable(model, frame, { ...run, threshold: thresholdOf(result) });
  const width = values.length / frame.length;
  const columns = columnsOf(
    Array.from({ length: width }, (_, at) => (width === 1 ? "predicted" : `predicted ${at}`)),
    values,
  );
  if (model.classes) {
    const names = model.classes.map((label) => `probability of ${label}`);
    columns.push(...columnsOf(names, await predictTable(model, frame, { ...run, output: "probability" })));
  }
  if (hasIntervals(model)) {
    const names = ["low", "high"].map((end) => `${end} of ${shortPercent(INTERVAL_LEVEL)} interval`);
    columns.push(
      ...columnsOf(
        names,
        await predictTable(model, frame, { ...run, output: "interval", level: INTERVAL_LEVEL }),
      ),
    );
  }
  if (frame === origin?.frame) {
    const heldOut = new Set(origin.heldOutRows);
    columns.push({ name: "held out", cell: (row) => heldOut.has(row) });
  }
  return columns;
}

/** A text with no word that the model knows gets empty cells, since its mixture would only be the prior. */
export async function mixtures(
  { model, origin, names }: TopicResult,
  frame: Frame,
  column: string,
  { signal, onProgress }: Work,
): Promise<OutputColumn[]> {
  const documents = documentsOf(frame, column);
  const shares =
    frame === origin?.frame
      ? origin.mixtures
      : (await inferTopics(model, documents, { signal, onProgress })).mixtures;
  const hasWords =
    frame === origin?.frame
      ? origin.hasWords
      : await inSlices(frame.length, (row) => model.knownWords(documents[row]).length > 0, signal);
  return names.map((name, topic) => ({
    name: `topic ${topic}${name && `: ${name}`}`,
    cell: (row) => (hasWords[row] ? Number(shares[row * model.topics + topic].toPrecision(6)) : undefined),
  }));
}
