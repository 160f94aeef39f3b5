// What the page can ask of its model's copy in the worker.

import type { SqlOptions } from "coppice/interop";
import { loadModel, type TreeModel } from "coppice/predict";
import { typicalRow } from "./typical-row.js";

const withThreshold = (model: TreeModel, threshold?: number): Promise<TreeModel> =>
  loadModel(model.save({ threshold }), { expect: "trees" });

export const QUESTIONS = {
  importance: (model: TreeModel) => model.importance(),
  explain: (model: TreeModel, ...given: Parameters<TreeModel["explain"]>) => model.explain(...given),
  tree: (model: TreeModel, index: number) => model.tree(index),
  typicalRow,
  async javaScript(model: TreeModel, threshold?: number) {
    const { exportJavaScript } = await import("coppice/interop");
    return exportJavaScript(await withThreshold(model, threshold));
  },
  async sql(model: TreeModel, options: SqlOptions, threshold?: number) {
    const { exportSql } = await import("coppice/interop");
    return exportSql(await withThreshold(model, threshold), options);
  },
};

export type Question = keyof typeof QUESTIONS;
export type Given<Q extends Question> =
  Parameters<(typeof QUESTIONS)[Q]> extends [TreeModel, ...infer Rest] ? Rest : never;
export type Answer<Q extends Question> = Awaited<ReturnType<(typeof QUESTIONS)[Q]>>;
