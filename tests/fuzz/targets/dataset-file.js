import { loadDataset, prepareDataset, trainBoostedTrees, trainForest, trainGam } from "coppice";
import { mutateFile } from "../container.js";
import { tasks } from "../seeds.js";
import { useModel } from "../use-model.js";
import { unlessRefused } from "../verdict.js";

const [few, many] = [tasks(60), tasks(700)];
const datasets = await Promise.all([
  prepareDataset(few.table, { ...few.regression }),
  prepareDataset(few.table, { ...few.ranking, bundle: false }),
  prepareDataset(few.table, { ...few.multiclass, storage: "compact" }),
  prepareDataset(many.table, { ...many.binary, storage: "compact", bins: 1000 }),
]);
const files = datasets.map((dataset) => dataset.save());

export const generate = (dice) => mutateFile(files, dice);
export const open = (bytes) => loadDataset(bytes);

export async function use(dataset, dice) {
  const small = { leaves: 6, minLeafRows: 1 };
  const train = dice.pick([
    () => trainBoostedTrees(dataset, { ...small, rounds: 2 }),
    () => trainBoostedTrees(dataset, { ...small, rounds: 2, rowFraction: 0.5, earlyStopping: 1 }),
    () => trainForest(dataset, { ...small, trees: 2 }),
    () => trainGam(dataset, { rounds: 1 }),
  ]);
  const model = await unlessRefused(train);
  if (model) await useModel(model, dice);
}
