import { importModel } from "coppice/interop";
import { mutateBytes, mutateJson, toJsonBytes } from "../mutate.js";
import { samples } from "../seeds.js";

const [texts, binaries] = [samples(".xgboost"), samples(".ubj")];
const documents = texts.map((text) => JSON.parse(text));
const WORDS = [
  ...["gbtree", "dart", "gblinear", "multi:softmax", "binary:hinge", "rank:ndcg", "count:poisson", "c"],
  ...["weight_drop", "leaf_weights", "best_iteration", "offsets"],
];

export function generate(dice) {
  if (dice.chance(0.25))
    return dice.repeat(dice.pick([...binaries, texts[0]]), (bytes) => mutateBytes(bytes, dice));
  const document = dice.pick(documents);
  const learner = dice.repeat(document.learner, (value) => mutateJson(value, dice, WORDS));
  return toJsonBytes({ ...document, learner });
}

export const open = (bytes, dice) => importModel(bytes, { iterations: dice.pick(["all", "best"]) });
export { useModel as use } from "../use-model.js";
