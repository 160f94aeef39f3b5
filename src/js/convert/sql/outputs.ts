// From the margins to the columns that the query adds.

import type { Label } from "../../core/types.js";
import type { TreeSection } from "../../model/trees/section/layout.js";
import type { Schema } from "../../schema/schema.js";
import { curveName } from "../common/exported-trees.js";
import type { AddedColumn, Dialect } from "./dialects/dialect.js";
import { greatestOf, LINKS } from "./link.js";
import { marginName } from "./margins.js";
import { type Branch, firstOf, lookUp, passOn, type Step } from "./syntax.js";

/** A column has one type, so classes of several types are all written as text. */
function labelConstants(classes: Label[], dialect: Dialect): string[] {
  const isMixed = classes.some((label) => typeof label !== typeof classes[0]);
  return classes.map((label) => {
    if (isMixed || typeof label === "string") return dialect.text(String(label));
    if (typeof label === "boolean") return label ? "(1 = 1)" : "(1 = 0)";
    return Number.isSafeInteger(label) ? String(label) : dialect.number(label);
  });
}

/** The steps after the margins'. `nameFor` gives each added column its quoted name. */
export function outputSteps(
  { classes, positive = 1, threshold }: Schema,
  { base, curve, factor }: TreeSection,
  dialect: Dialect,
  nameFor: (name: string) => string,
): { steps: Step[]; added: AddedColumn[] } {
  const margins = base.map((_, output) => marginName(output));
  const scaled = margins.map((_, output) => `scaled${output}`);
  const scaling = Object.fromEntries(
    margins.map((margin, output) => [scaled[output], `${margin} * ${dialect.number(factor)}`]),
  );
  const link = LINKS[curveName(curve)](factor === 1 ? margins : scaled, dialect);
  const values = classes && margins.length === 1 ? [`1 - ${link.values[0]}`, link.values[0]] : link.values;
  const results = Object.fromEntries(values.map((value, index) => [`value${index}`, value]));
  const steps = [...(factor === 1 ? [] : [scaling]), ...link.steps, results];
  if (!classes) {
    const nameOf = (index: number): string => (values.length === 1 ? "prediction" : `prediction_${index}`);
    return {
      steps,
      added: Object.keys(results).map((value, index) => ({ name: nameFor(nameOf(index)), value })),
    };
  }

  const labels = labelConstants(classes, dialect).map((label, index): Branch => [String(index), label]);
  const added = [
    { name: nameFor("prediction"), value: "best", decode: (index: string) => lookUp(index, labels) },
    ...classes.map((label, index) => ({ name: nameFor(`probability_${label}`), value: `value${index}` })),
  ];
  if (threshold !== undefined) {
    const best = firstOf(
      [[`value${positive} >= ${dialect.number(threshold)}`, positive]],
      String(1 - positive),
    );
    return { steps: [...steps, { ...passOn(Object.keys(results)), best }], added };
  }
  // The margins choose the class, since probabilities can round to a tie.
  const isMany = margins.length > 1;
  const ranking = isMany ? [{ ...passOn(margins), best_margin: greatestOf(margins, dialect) }] : [];
  const best = isMany
    ? lookUp(
        "best_margin",
        margins.map((margin, output) => [margin, output]),
      )
    : firstOf([[`${margins[0]} > 0`, 1]], "0");
  const keepingBest = steps.map((step, index) => ({ ...step, best: index === 0 ? best : "best" }));
  return { steps: [...ranking, ...keepingBest], added };
}
