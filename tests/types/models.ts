// What the type of a model says, by where the model came from.

import {
  type Label,
  type Report,
  type Table,
  type Trained,
  trainBoostedTrees,
  trainForest,
  trainGam,
  trainTopics,
} from "coppice";
import { importModel } from "coppice/interop";
import { loadModel, type Shape, type TopicTraining, type TreeModel } from "coppice/predict";
import { typeOf } from "./same.js";

declare const table: Table;
declare const bytes: Uint8Array;

export const boosted = await trainBoostedTrees(table, { target: "y" });
export const gam = await trainGam(table, { target: "y", task: "regression" });
export const topics = await trainTopics(["text"]);
export const forest: Trained<TreeModel> = await trainForest(table, { target: "y" });
typeOf(boosted.report).is<Report>(true);
typeOf(gam.report).is<Report>(true);
typeOf(gam.shapes()).is<Shape[]>(true);
typeOf(gam.predictBatch(table)).is<Float64Array>(true);
const grouped = await trainBoostedTrees(table, { target: "y", group: "id", task: "classification" });
typeOf(grouped.predict({})).is<Label>(true);
typeOf(topics.report).is<Report>(true);
typeOf(topics.training).is<TopicTraining>(true);
// @ts-expect-error
boosted.training;

export const loaded = await loadModel(bytes);
typeOf(loaded.report).is<Report | undefined>(true);
typeOf((await importModel("")).report).is<Report | undefined>(true);
if (loaded.kind === "gam") typeOf(loaded.shapes()).is<Shape[]>(true);
else if (loaded.kind === "topics") typeOf(loaded.training).is<TopicTraining | undefined>(true);
else {
  typeOf(loaded.kind).is<"boosted" | "forest">(true);
  // @ts-expect-error
  loaded.shapes();
}
export const interceptOf = (model: TreeModel): number => (model.kind === "gam" ? model.intercept : 0);
export const unlessGam = (model: TreeModel) => (model.kind === "gam" ? undefined : model);

const prices = await loadModel(bytes, { task: "regression" });
const classifier = await loadModel(bytes, { expect: "trees", task: "classification" });
typeOf(prices.predict({})).is<number>(true);
typeOf(prices.predictBatch(table)).is<Float64Array>(true);
typeOf(classifier.predict({})).is<Label>(true);
typeOf(classifier.predictBatch(table)).is<Label[]>(true);
typeOf((await loadModel(bytes, { task: "ranking" })).predict({})).is<number>(true);
typeOf(await loadModel(bytes, { task: boosted.task })).is<TreeModel>(true);
if (prices.kind === "gam") typeOf(prices.predict({})).is<number>(true);
// @ts-expect-error
await loadModel(bytes, { task: "regresion" });
