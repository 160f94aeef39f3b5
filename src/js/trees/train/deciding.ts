// What a model keeps beside its trees so that its answers can be acted on: a threshold, or intervals.

import { refuseOption } from "../../core/errors.js";
import { INTERVAL_TAG, readIntervals } from "../../model/trees/intervals.js";
import { treeModelParts } from "../../model/trees/model.js";
import { thresholdOf } from "../../model/trees/outputs.js";
import type { Schema } from "../../schema/schema.js";
import type { TrainOptions } from "../options/learners.js";

/** No threshold takes more characters in a file's head than this one. */
const LONGEST_THRESHOLD = 0.0000012345678901234567;

/** Refuses a threshold that the classes or the other options rule out. */
export function checkThreshold(
  schema: Schema,
  { threshold, rounds, validation, earlyStopping }: TrainOptions,
) {
  if (threshold !== undefined) thresholdOf(schema, 0.5);
  if (threshold === "f1" && rounds !== undefined && !validation && earlyStopping === undefined) {
    const advice = 'Leave out "rounds", or give "validation" or "earlyStopping"';
    refuseOption(
      "threshold",
      `The threshold "f1" is chosen on held-out rows, but there are none. ${advice}.`,
    );
  }
}

/** The threshold that is settled before training: the one given, or else that of `continueFrom`. */
function fixedThreshold({ positive }: Schema, { threshold, continueFrom }: TrainOptions): number | undefined {
  if (threshold !== undefined) return threshold === "f1" ? undefined : threshold;
  const earlier = continueFrom && treeModelParts(continueFrom).schema;
  return earlier?.positive === positive ? earlier?.threshold : undefined;
}

/** The fields of `trainTrees` that say how classes are decided. */
export const decisionRequest = (schema: Schema, options: TrainOptions) => ({
  decision: { positive: schema.positive, threshold: fixedThreshold(schema, options) },
  choosesThreshold: options.threshold === "f1",
});

/** The schema with the threshold to save. Until one is `chosen`, it has room for any. */
export const withThreshold = (schema: Schema, options: TrainOptions, chosen = LONGEST_THRESHOLD): Schema => ({
  ...schema,
  threshold: options.threshold === "f1" ? chosen : fixedThreshold(schema, options),
});

/** The section of the intervals that `continueFrom` has. */
export const earlierIntervals = ({ continueFrom }: TrainOptions): Uint8Array | undefined =>
  continueFrom && treeModelParts(continueFrom).sections?.[INTERVAL_TAG];

/**
 * The sections to save. An earlier model may have learned the rows that were held out from its continuation,
 * and their errors would then be too small. So unless the caller chose those rows, they can only widen its intervals.
 */
export function intervalSections(options: TrainOptions, fitted?: Uint8Array): Record<string, Uint8Array> {
  const earlier = earlierIntervals(options);
  const isTrusted = !options.continueFrom || options.validation;
  const isWider = fitted && earlier && readIntervals(fitted).unit > readIntervals(earlier).unit;
  const section = ((isTrusted || isWider) && fitted) || earlier;
  return section ? { [INTERVAL_TAG]: section } : {};
}
