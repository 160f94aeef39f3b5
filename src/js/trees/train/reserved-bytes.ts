// The engine fits the trees to `maxBytes`, so it has to know what the rest of the file will take.

import { writeHead } from "../../model/trees/head.js";
import type { Schema } from "../../schema/schema.js";
import { BOOST_OPTIONS, type BoostOptions } from "../options/learners.js";
import { earlierIntervals, withThreshold } from "./deciding.js";
import { withUsedWords } from "./used-words.js";

/** The file's header, and the tag and length of each of its two sections. */
const CONTAINER_BYTES = 16 + 2 * 8;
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

/** The schema as a model saves it: with the parameter of its loss, if that has one. */
export function withLossParameter(
  schema: Schema,
  { loss, quantile, tweediePower }: { loss: string; quantile?: number; tweediePower?: number },
): Schema {
  return { ...schema, ...(loss === "quantile" && { quantile }), ...(loss === "tweedie" && { tweediePower }) };
}
