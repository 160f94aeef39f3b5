// What a model adds to each row of a table.

import { inferTopics, predictTable } from "coppice";
import type { Frame } from "coppice/csv";
import type { Result, TopicResult, TreeResult } from "../store.js";
import { documentsOf } from "../topics/train.js";
import type { Work } from "../work.js";
import type { OutputColumn } from "./csv.js";

async function predictions(
  { model, origin }: TreeResult,
  frame: Frame,
  { signal, onProgress }: Work,
): Promise<OutputColumn[]> {
  const { classes } = model;
  const run = { signal, onProgress };
  const values = await predictTable(model, frame, run);
  const width = values.length / frame.length;
  const columns: OutputColumn[] = Array.from({ length: width }, (_, output) => ({
    name: width === 1 ? "predicted" : `predicted ${output}`,
    cell: (row) => values[row * width + output],
  }));
  if (classes) {
    const chances = await predictTable(model, frame, { ...run, output: "probability" });
    classes.forEach((label, at) => {
      columns.push({ name: `probability of ${label}`, cell: (row) => chances[row * classes.length + at] });
    });
  }
  if (frame === origin?.frame) {
    const heldOut = new Set(origin.heldOutRows);
    columns.push({ name: "held out", cell: (row) => heldOut.has(row) });
  }
  return columns;
}

async function mixtures(
  { model, origin, names }: TopicResult,
  frame: Frame,
  { signal, onProgress }: Work,
): Promise<OutputColumn[]> {
  const column =
    frame.types.find(({ name }) => name === origin?.settings.text) ??
    frame.types.findLast(({ type }) => type === "text");
  if (!column)
    throw new Error(
      "The file has no column of text. Open a CSV with one, or a text file with a document a line.",
    );
  const shares =
    frame === origin?.frame
      ? origin.mixtures
      : (await inferTopics(model, documentsOf(frame, column.name), { signal, onProgress })).mixtures;
  return names.map((name, topic) => ({
    name: `topic ${topic}${name && `: ${name}`}`,
    cell: (row) => Number(shares[row * model.topics + topic].toPrecision(6)),
  }));
}

/** Returns the table's own columns, followed by the model's outputs. */
export async function outputColumns(result: Result, frame: Frame, job: Work): Promise<OutputColumn[]> {
  const own = frame.types.map(({ name }): OutputColumn => {
    const cells = frame.column(name);
    return { name, cell: (row) => cells[row] };
  });
  return [
    ...own,
    ...(await (result.kind === "trees" ? predictions(result, frame, job) : mixtures(result, frame, job))),
  ];
}
