import { importModel } from "coppice/interop";
import { mutateBytes, mutateText } from "../mutate.js";
import { samples } from "../seeds.js";

const texts = samples(".lightgbm").map(String);
const WORDS = [
  ...["regression", "regression sqrt", "binary", "multiclass", "multiclassova", "poisson", "lambdarank"],
  ...["average_output", "Tree", "end of trees", "none", "-inf", "nan", "[[1, 2]]"],
];

export function generate(dice) {
  const text = dice.repeat(dice.pick(texts), (some) => mutateText(some, dice, WORDS));
  return dice.chance(0.05) ? mutateBytes(Buffer.from(text), dice) : Buffer.from(text);
}

export const open = (bytes) => importModel(bytes);
export { useModel as use } from "../use-model.js";
