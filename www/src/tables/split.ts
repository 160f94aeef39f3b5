import { splitRows } from "coppice";
import type { Frame } from "coppice/files";
import { pause } from "../pacing.js";
import type { Settings } from "../settings.js";
import { dataOptions } from "./train.js";

const FEWEST_ROWS = 10;

export interface Split {
  training: Frame;
  heldOut: Frame;
  /** Each held-out row's index in the whole table. They are in the table's order, so the first few are no fair sample. */
  heldOutRows: number[];
}

/** Holds out a fifth of the rows: whole groups, or the latest rows of a forecast. */
export async function split(frame: Frame, settings: Settings, signal?: AbortSignal): Promise<Split> {
  const { positive, ...options } = dataOptions(settings);
  const { target } = options;
  const { train, test } = await splitRows(frame, { ...options, seed: settings.seed, signal });
  if (train.length + test.length < FEWEST_ROWS) {
    throw new Error(
      `To test a model, at least ${FEWEST_ROWS} rows need a value for ${target}. Add rows, or predict another column.`,
    );
  }
  const heldOut = frame.take(test);
  await pause();
  return { training: frame.take(train), heldOut, heldOutRows: Array.from(test) };
}
