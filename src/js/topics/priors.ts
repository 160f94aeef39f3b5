import { CoppiceError } from "../core/errors.js";
import { numberWhere, rule } from "../core/options.js";
import { isList } from "../frame/matrix.js";

/** The samplers weigh topics in 32-bit floats, in which a product of smaller priors would round to 0. */
export const PRIOR = numberWhere("a number from 1e-9 to 1e6", (prior) => prior >= 1e-9 && prior <= 1e6);

/** Unlike `every`, `findIndex` also visits the holes of an array. */
const arePriors = (list: ArrayLike<unknown>): boolean =>
  list.length >= 0 && Array.prototype.findIndex.call(list, (value) => !PRIOR.accepts(value)) < 0;

export const ALPHA = rule<number | readonly number[]>(
  `${PRIOR.expected}, or an array of them`,
  (value) => PRIOR.accepts(value) || (isList(value) && arePriors(value)),
);

/** One value of alpha for each topic. */
export function alphaOfEach(alpha: number | ArrayLike<number>, topics: number): number[] {
  if (typeof alpha === "number") return new Array(topics).fill(alpha);
  if (alpha.length === topics) return Array.from(alpha);
  const message = `alpha has ${alpha.length} values, but there are ${topics} topics. Give one for each topic, or one number.`;
  throw new CoppiceError("INVALID_OPTION", message, { option: "alpha" });
}
