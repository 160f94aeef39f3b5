import { type RunOptions, type TreeModel, trainBoostedTrees, trainForest, trainGam } from "coppice";
import type { Frame } from "coppice/files";
import type { Settings } from "../settings.js";

export const LEARNERS = {
  boosted: { name: "Boosted trees", about: "Each tree corrects the last. Usually the most accurate." },
  forest: { name: "Forest", about: "Many independent trees vote. Hard to overfit." },
  gam: { name: "GAM", about: "One curve a column, added up. The easiest to read." },
};

type Trainer = (
  table: Frame,
  options: Omit<ReturnType<typeof trainingOptions>, "seed"> & RunOptions,
) => Promise<TreeModel>;

const TRAINERS: Record<Settings["learner"], Trainer> = {
  boosted: trainBoostedTrees,
  forest: trainForest,
  gam: trainGam,
};

export function dataOptions({ target, exclude, task, group, time, positive }: Settings) {
  const others = exclude.filter((name) => ![target, group, time].includes(name));
  return {
    target,
    exclude: others.length > 0 ? others : undefined,
    task: task === "auto" ? undefined : task,
    group,
    time,
    positive,
  };
}

/** The options that the trainer of `settings.learner` is given, as plain values. One that is undefined is left to the package. */
export function trainingOptions(settings: Settings) {
  const { learner, seed, rounds, learningRate, leaves, minLeafRows, balanced } = settings;
  return {
    ...dataOptions(settings),
    seed,
    ...(learner === "forest" ? { trees: rounds } : { rounds, learningRate }),
    ...(learner !== "gam" && {
      leaves,
      minLeafRows,
      classWeight: balanced ? ("balanced" as const) : undefined,
    }),
  };
}

/** `watched` gives a validation curve. It is used only with fixed `rounds`, so it cannot alter the trees. */
export function trainTable(
  table: Frame,
  settings: Settings,
  run: RunOptions,
  watched?: Frame,
): Promise<TreeModel> {
  const { learner, rounds } = settings;
  const curve = watched && rounds && learner !== "forest" ? { validation: { table: watched } } : {};
  return TRAINERS[learner](table, { ...trainingOptions(settings), ...curve, ...run });
}
