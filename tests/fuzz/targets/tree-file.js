import { loadModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { mutateFile } from "../container.js";
import { tasks } from "../seeds.js";
import { useModel } from "../use-model.js";
import { unlessRefused } from "../verdict.js";

const { table, regression, binary, multiclass, ranking } = tasks(200);
const small = { leaves: 5, minLeafRows: 2, threads: 1 };
const models = await Promise.all([
  trainBoostedTrees(table, { ...regression, ...small, rounds: 4, loss: "poisson" }),
  trainBoostedTrees(table, { ...regression, ...small, rounds: 1, leaves: 80 }),
  trainBoostedTrees(table, { ...binary, ...small, rounds: 4, threshold: 0.3 }),
  trainBoostedTrees(table, { ...multiclass, ...small, rounds: 2 }),
  trainBoostedTrees(table, { ...ranking, ...small, rounds: 2 }),
  trainForest(table, { ...binary, ...small, trees: 3 }),
  trainForest(table, { ...regression, ...small, trees: 5 }),
  trainGam(table, { ...binary, rounds: 3, threads: 1 }),
  trainGam(table, { ...multiclass, rounds: 1, threads: 1 }),
]);
const files = models.map((model, at) => model.save(at === 0 ? { metadata: { names: ["a", "b"] } } : {}));

export const generate = (dice) => mutateFile(files, dice);
export const open = (bytes) => loadModel(bytes);

export async function use(model, dice) {
  await useModel(model, dice);
  if (!dice.chance(0.1)) return;
  const options = { regression, ranking, classification: model.classes?.length > 2 ? multiclass : binary };
  await unlessRefused(() =>
    trainBoostedTrees(table, { ...options[model.task], ...small, rounds: 1, continueFrom: model }),
  );
}
