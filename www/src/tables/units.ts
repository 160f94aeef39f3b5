import type { Label, TreeModel } from "coppice";

/** What an effect is measured in. An imported regression may have a link that the file does not name. */
export function effectUnit(model: TreeModel, label?: Label): string {
  if (label !== undefined) return `log-odds of ${label}`;
  return model.target ?? "the model's raw score";
}
