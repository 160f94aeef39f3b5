import type { Label, TreeModel } from "coppice";
import { suiting } from "../format.js";

/** A class in a sentence. A bare 1 or true would not say what it is. */
export const outcomeName = ({ target = "class" }: TreeModel, label: Label): string =>
  typeof label === "string" ? `“${label}”` : `${target} = ${label}`;

/** What the trees add up to. That is the target only if the loss has no link function. */
export function marginName(model: TreeModel, label?: Label): string {
  if (label !== undefined)
    return `the ${model.classes?.length === 2 ? "log-odds" : "score"} of ${outcomeName(model, label)}`;
  const blank = model.features.map(() => null);
  return model.margins(blank)[0] === model.predict(blank) ? predictionName(model) : "the raw score";
}

export const predictionName = (model: TreeModel, label?: Label): string =>
  label === undefined
    ? model.target === undefined
      ? "the prediction"
      : `“${model.target}”`
    : `the chance of ${outcomeName(model, label)}`;

/** Writes predictions, and changes to them of up to `spread`. A chance changes by percentage points. */
export function predictionDigits({ classes }: TreeModel, spread: number): ReturnType<typeof suiting> {
  if (!classes) return suiting(spread);
  // Chances have one decimal all over the page.
  const { plain, signed } = suiting(10);
  return { plain: (chance) => `${plain(100 * chance)}%`, signed: (change) => signed(100 * change) };
}
