// The engine fits the trees to `maxBytes`, so it has to know what the rest of the file will take.

import { writeHead } from "../../model/trees/head.js";
import type { Schema } from "../../schema/schema.js";
import { BOOST_OPTIONS, type BoostOptions } from "../options/learners.js";
import { earlierIntervals, withThreshold } from "./deciding.js";
import { withUsedWords } from "./used-words.js";

/** The file's header, and the tag and length of each of its two sections. */
const CONTAINER_BYTES = 16 + 2 * 8;
/** The share of `maxBytes` that columns of many levels may spend on their names. */
const LEVELS_SHARE = 0.35;
/** The smallest model takes less than this, and this much more for each class. */
const LEAST_MODEL_BYTES = 1000;
const CLASS_BYTES = 24;
const DEFAULT_LOSS = { regression: "squared", classification: "log", ranking: "lambdarank" };

/** The size of the saved model without its trees, or undefined if there is no limit to meet. */
export function reservedBytes(schema: Schema, options: BoostOptions): number | undefined {
  if (options.maxBytes === undefined) return undefined;
  const {
    loss = DEFAULT_LOSS[schema.task],
    quantile = BOOST_OPTIONS.quantile.default,
    tweediePower = BOOST_OPTIONS.tweediePower.default,
  } = options;
  const saved = withLossParameter(withThreshold(withUsedWords(schema), options), {
    loss,
    quantile,
    tweediePower,
  });
  const head = JSON.stringify(writeHead({ kind: "boosted", loss, schema: saved }));
  const intervals = earlierIntervals(options);
  return CONTAINER_BYTES + new TextEncoder().encode(head).length + (intervals ? 8 + intervals.length : 0);
}

/**
 * What may be spent on the levels that `bare` leaves out. They never crowd the trees out, so the least size that an
 * error names does not depend on the limit that was too small. A model of fixed rounds gives nothing up.
 */
export function levelBytes(bare: Schema, options: BoostOptions): number {
  const { maxBytes = Number.POSITIVE_INFINITY, rounds, earlyStopping } = options;
  if (rounds !== undefined && earlyStopping === undefined) return Number.POSITIVE_INFINITY;
  const trees = LEAST_MODEL_BYTES + CLASS_BYTES * (bare.classes?.length ?? 0);
  return Math.min(LEVELS_SHARE * maxBytes, maxBytes - (reservedBytes(bare, options) ?? 0) - trees);
}

/** The schema as a model saves it: with the parameter of its loss, if that has one. */
export function withLossParameter(
  schema: Schema,
  { loss, quantile, tweediePower }: { loss: string; quantile?: number; tweediePower?: number },
): Schema {
  return { ...schema, ...(loss === "quantile" && { quantile }), ...(loss === "tweedie" && { tweediePower }) };
}
