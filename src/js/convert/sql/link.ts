// The curves of `src/model/trees/link.rs`, as steps.

import { type CurveName, LEAST_GAP } from "../common/exported-trees.js";
import type { Dialect } from "./dialects/dialect.js";
import { firstOf, inGroups, lookUp, passOn, type Step, sumOf } from "./syntax.js";

/** `values` are the predictions, in terms of the last of the steps. */
interface Linked {
  steps: Step[];
  values: string[];
}

/** `margins` are names of the step before. */
type Link = (margins: string[], dialect: Dialect) => Linked;

/** PostgreSQL refuses a result that rounds to 0 or overflows, so exponents are kept within this. */
const LARGEST_EXPONENT = 700;

const exp = (value: string, { greatest, least }: Dialect): string =>
  `exp(${least}(${greatest}(${value}, -${LARGEST_EXPONENT}), ${LARGEST_EXPONENT}))`;

const softplus = (value: string, dialect: Dialect): string =>
  `${dialect.greatest}(${value}, 0) + ln(1 + ${exp(`-abs(${value})`, dialect)})`;

export const greatestOf = (values: string[], { greatest }: Dialect): string =>
  inGroups(values, (group) => `${greatest}(${group.join(", ")})`);

const eachBy =
  (curve: (margin: string, dialect: Dialect) => string): Link =>
  (margins, dialect) => ({ steps: [], values: margins.map((margin) => curve(margin, dialect)) });

const softmax: Link = (margins, dialect) => {
  const weights = margins.map((_, output) => `weight${output}`);
  const steps = [
    { ...passOn(margins), largest: greatestOf(margins, dialect) },
    Object.fromEntries(
      margins.map((margin, output) => [weights[output], exp(`${margin} - largest`, dialect)]),
    ),
    { ...passOn(weights), total: sumOf(weights) },
  ];
  return { steps, values: weights.map((weight) => `${weight} / total`) };
};

const sorted: Link = (margins) => {
  // Of two equal margins, the earlier comes first.
  const rankOf = (margin: string, output: number): string =>
    sumOf(margins.map((other, at) => firstOf([[`${other} ${at < output ? "<=" : "<"} ${margin}`, 1]], "0")));
  const ranks = margins.map((margin, output) => [`rank${output}`, rankOf(margin, output)]);
  const withRank = (rank: number): string =>
    lookUp(
      String(rank),
      margins.map((margin, output) => [`rank${output}`, margin]),
    );
  return {
    steps: [{ ...passOn(margins), ...Object.fromEntries(ranks) }],
    values: margins.map((_, rank) => withRank(rank)),
  };
};

const softplusGaps: Link = (margins, dialect) => {
  const gaps = margins.map((margin, output) =>
    output === 0 ? margin : `${dialect.number(LEAST_GAP)} + ${softplus(margin, dialect)}`,
  );
  const names = gaps.map((_, output) => `gap${output}`);
  const steps = [Object.fromEntries(gaps.map((gap, output) => [names[output], gap]))];
  return { steps, values: names.map((_, output) => sumOf(names.slice(0, output + 1))) };
};

export const LINKS: Record<CurveName, Link> = {
  identity: eachBy((margin) => margin),
  logistic: eachBy((margin, dialect) => `1 / (1 + ${exp(`-${margin}`, dialect)})`),
  softmax,
  exp: eachBy(exp),
  signedSquare: eachBy((margin) => `${margin} * abs(${margin})`),
  softplus: eachBy(softplus),
  step: eachBy((margin, { number }) => firstOf([[`${margin} > 0`, number(1)]], number(0))),
  sorted,
  softplusGaps,
};
