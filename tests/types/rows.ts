// Any object type is a row, and the options that name columns are checked against its keys.

import { tableFromIPC } from "@uwdata/flechette";
import { tableFromArrays, vectorFromArray } from "apache-arrow";
import {
  crossValidate,
  evaluate,
  predictTable,
  prepareDataset,
  type Row,
  splitRows,
  type Table,
  type TreeModel,
  trainBoostedTrees,
  trainForest,
  trainGam,
  trainTopics,
} from "coppice";
import { typeOf } from "./same.js";

interface House {
  price: number;
  area: number;
  town: string | null;
  sold?: Date;
  owner: { name: string };
}
declare class Visit {
  private secret: string;
  readonly patient: string;
  cost: number;
  describe(): string;
}
interface Columns {
  price: Float64Array;
  town: readonly string[];
  sold?: Date[];
}
declare const houses: House[];
declare const frozen: readonly Readonly<House>[];
declare const visits: Visit[];
declare const mixed: (House | Visit)[];
declare const columns: Columns;
declare const model: TreeModel;
declare const name: string;

await trainBoostedTrees(houses, {
  target: "price",
  weight: "area",
  group: "town",
  time: "sold",
  features: ["area", "sold"],
  exclude: ["owner"],
  types: { town: "category" },
  monotone: { area: 1 },
  validation: { table: frozen },
  onProgress: ({ phase }) => typeOf(phase).is<string>(true),
});
await trainForest(frozen, { target: "price" });
await trainGam(visits, { target: "cost" });
await trainGam(mixed, { target: "cost", features: ["area", "patient"] });
await trainGam(columns, { target: "price", exclude: ["sold"], validation: { table: columns } });
await trainGam([{ x: 1 }, { x: 2, y: 3 }], { target: "y" });
await trainGam([{ x: 1, y: 2 }] as const, { target: "y" });
await trainGam([] as object[], { target: "any" });
await trainGam([] as Record<string, unknown>[], { target: "any" });
await trainGam(houses, { target: "other" as string });
await trainGam<House[]>(houses, { target: "price" });
await crossValidate(trainForest, houses, { target: "price", trees: 10, monotone: { area: 1 } });
await splitRows(visits, { target: "cost", group: "patient", time: name, task: "regression" });
await evaluate(model, columns, { target: "price" });
await prepareDataset(() => [houses], { target: "price" });
await predictTable(model, columns);
await predictTable(model, visits, { output: "margin" });
model.predict(houses[0]);
model.explain(visits[0]);
model.interval({ area: 1, other: [] });
model.predictBatch(frozen);
model.predictBatch(columns, { output: "probability" });
model.check(columns);
export const row: Row = houses[0];
export const table: Table = visits;
export const fit = <R extends object>(rows: R[], target: keyof R & string) => trainGam(rows, { target });
export const fitHouses = <R extends House>(rows: R[]) => trainGam(rows, { target: "price" });

const vector = vectorFromArray([1]);
await trainGam({ a: vector, b: tableFromIPC(new Uint8Array()).getChild("b") }, { target: vector });
await trainTopics(vectorFromArray(["text"]));
for (const arrowRow of tableFromArrays({ area: [1] })) model.predict(arrowRow);

// @ts-expect-error
await trainBoostedTrees(houses, { target: "typo" });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "typo", task: "regression" });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "typo", loss: "log" });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "typo", onProgress: ({ done }) => done });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "typo", features: [name] });
// @ts-expect-error
await trainBoostedTrees(houses, { target: name, weight: "typo" });
// @ts-expect-error
await trainBoostedTrees(houses, { target: [1], group: "typo" });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", features: ["area", "typo"] });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", exclude: ["typo"] });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", types: { town: "text", typo: "text" } });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", monotone: { typo: 1 } });
// @ts-expect-error
await trainBoostedTrees(houses, { target: name ? "price" : "typo" });
const fixed = { target: "typo" } as const;
// @ts-expect-error
await trainBoostedTrees(houses, fixed);
// @ts-expect-error
await trainForest(frozen, { target: "typo", task: "classification" });
// @ts-expect-error
await trainGam(visits, { target: "secret" });
// @ts-expect-error
await trainGam(mixed, { target: "typo" });
// @ts-expect-error
await trainGam(columns, { target: "typo" });
// @ts-expect-error
await trainGam({ x: [1], y: [2] }, { target: "typo" });
// @ts-expect-error
await trainGam([{ x: 1, y: 2 }], { target: "typo" });
// @ts-expect-error
await crossValidate(trainForest, houses, { target: "typo" });
// @ts-expect-error
await evaluate(model, houses, { weight: "typo" });
// @ts-expect-error
await prepareDataset(houses, { target: "typo" });
// @ts-expect-error
await prepareDataset(() => [houses], { target: "typo" });
// @ts-expect-error
await trainGam(houses, { target: "price", time: "typo" });
// @ts-expect-error
await splitRows(houses, { target: "price", group: "typo" });

// The other options are as strict as they are for any table.
// @ts-expect-error
await trainBoostedTrees(houses, {});
// @ts-expect-error
await trainBoostedTrees(houses);
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", round: 3 });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", text: { langauge: "en" } });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", types: { town: "string" } });
// @ts-expect-error
await trainBoostedTrees(houses, { target: "price", monotone: { area: 2 } });
// @ts-expect-error
await trainGam(houses, { target: "price", monotone: { area: 1 } });

// What is no table, or no row.
// @ts-expect-error
await trainBoostedTrees(Promise.resolve(houses), { target: "price" });
// @ts-expect-error
await trainBoostedTrees([1, 2], { target: name });
// @ts-expect-error
model.predictBatch(houses[0]);
// @ts-expect-error
model.predictBatch(3);
// @ts-expect-error
model.predict(houses);
// @ts-expect-error
model.predict(Promise.resolve(houses[0]));
// @ts-expect-error
model.predict(new Map([["area", 1]]));
// @ts-expect-error
model.predict(null);
