// What `train` and `topics` share: the model that they go on from, and the file that they save.

import type { Model } from "../../entries/index.js";
import { SAVING_COMMAND_OPTIONS } from "../flags/options.js";
import { pick, type Values } from "../flags/parse.js";
import { readModelFile } from "../io/input.js";
import { openModelOutput, protectInputs, writeWhole } from "../io/output.js";
import { printable } from "../io/terminal.js";

/** `inputs` are the files of data, which the model must not replace. */
export async function prepareSaving(values: Values, inputs: (string | undefined)[]) {
  const { out, continueFrom } = pick(values, SAVING_COMMAND_OPTIONS);
  if (out !== undefined) protectInputs(out, inputs);
  const before = continueFrom === undefined ? undefined : await readModelFile(continueFrom);
  const output = out === undefined ? undefined : await openModelOutput(out);

  async function save(model: Model, metadata?: unknown) {
    const bytes = model.save({ metadata });
    if (output) await writeWhole(output, bytes);
    const { seed, finishedEarly } = model.report ?? {};
    const place = output?.isStandard ? "standard output" : out;
    const lines = [
      ...(finishedEarly ? ["Training was stopped early."] : []),
      place
        ? `Saved to ${printable(place)}.`
        : "The model was not saved. To keep it, pass --out model.coppice.",
    ];
    return { bytes: bytes.length, data: { out, seed, finishedEarly }, lines, isAside: output?.isStandard };
  }

  return { before, save };
}
