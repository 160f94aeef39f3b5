// Calls whose column names the compiler cannot know, or need not doubt. Release 0.1 compiles all of them too.

import { tableFromIPC as flechetteFromIPC } from "@uwdata/flechette";
import { tableFromArrays } from "apache-arrow";
import {
  type BoostOptions,
  type Cell,
  type Column,
  type ColumnType,
  type Csr,
  crossValidate,
  type DataOptions,
  type Dataset,
  type Dense,
  evaluate,
  type Frame,
  type GamModel,
  type Label,
  loadModel,
  predictTable,
  prepareDataset,
  type Row,
  type Table,
  type TopicModel,
  type TreeModel,
  trainBoostedTrees,
  trainForest,
  trainGam,
  trainTopics,
} from "coppice";
import { typeOf } from "./same.js";

type Sale = { price: number; x1: number; x2: number; shop: string };
declare const rows: Sale[];
declare const name: string;
declare const names: string[];
declare const flag: boolean;
declare const bytes: Uint8Array;

// Tables whose type has no names.
declare const frame: Frame;
declare const dense: Dense;
declare const csr: Csr;
declare const table: Table;
declare const records: Record<string, Cell>[];
declare const anyRows: Row[];
declare const columns: Record<string, Column>;
declare const either: Sale[] | Frame;
const anyNames = { target: "a", features: ["b"], types: { b: "text" }, monotone: { c: 1 } } as const;
await trainBoostedTrees(frame, anyNames);
await trainBoostedTrees(dense, anyNames);
await trainBoostedTrees(csr, anyNames);
await trainBoostedTrees(table, anyNames);
await trainBoostedTrees(records, anyNames);
await trainBoostedTrees(anyRows, anyNames);
await trainBoostedTrees(columns, anyNames);
await trainBoostedTrees(either, anyNames);
await trainBoostedTrees(JSON.parse(""), { target: "a", types: { b: "text" } });
await trainBoostedTrees([JSON.parse("")], { target: "a", types: { b: "text" } });
await trainBoostedTrees([], anyNames);
await trainBoostedTrees([...frame], anyNames);
await trainBoostedTrees(tableFromArrays({ x: [1] }), anyNames);
await trainBoostedTrees(flechetteFromIPC(bytes), anyNames);
await trainBoostedTrees([[1, "a"]], { target: "f0", exclude: ["f1"] });
await trainBoostedTrees([[1, "a"]] as const, { target: "f0" });
await trainBoostedTrees([Float32Array.of(1)], { target: [1], features: ["f0"] });
await trainBoostedTrees({ format: "dense", values: [1, 2], shape: [1, 2] }, { target: "f1" });
const matrix = { format: "dense", values: [1, 2], shape: [1, 2] };
await trainBoostedTrees(matrix, { target: "f1" });
declare const lags: Record<"price" | `lag${number}`, number>[];
await trainBoostedTrees(lags, { target: "price", features: ["lag1"], monotone: { lag2: 1 } });

// Names that are not literals.
await trainBoostedTrees(rows, { target: name, weight: name, features: names, exclude: [name, "shop"] });
await trainBoostedTrees(rows, { target: "price", features: [...names, "x1"], types: { [name]: "text" } });
await trainBoostedTrees(rows, { target: "price", features: [1, 2].map((i) => `x${i}`) });
await trainBoostedTrees(rows, { target: "price", features: ["shop", `x${names.length}`] });
await trainBoostedTrees(rows, { target: "price", features: Object.keys(rows[0]).slice(1) });
await trainBoostedTrees(rows, { target: name, onProgress: ({ done }) => typeOf(done).is<number>(true) });
await trainBoostedTrees(rows, { target: flag ? "price" : "x1", weight: flag ? name : undefined });
await trainBoostedTrees(rows, { target: "price", ...(flag && { weight: name, exclude: names }) });
await trainBoostedTrees(rows, { target: JSON.parse(""), features: JSON.parse("") });
await trainBoostedTrees(rows, JSON.parse(""));
await trainBoostedTrees(rows, { target: rows.map(({ price }) => price), weight: new Float64Array(1) });
await trainBoostedTrees(rows, { target: frame.column("a"), group: ["a", "b"] });
declare const branded: string & { brand: "column" };
await trainBoostedTrees(rows, { target: branded });
enum Field {
  Price = "price",
}
await trainBoostedTrees(rows, { target: Field.Price });
await trainBoostedTrees([{ 2023: 1, 2024: 2 }], { target: "2024", monotone: { 2023: 1 } });

// Options that are declared apart.
const plain = { target: "price", features: ["x1"], exclude: ["shop"] };
const fixed = { target: "price", features: ["x1"], types: { shop: "category" } } as const;
declare const boost: BoostOptions;
declare const data: DataOptions;
declare const both: DataOptions & BoostOptions;
declare const types: Record<string, ColumnType>;
await trainBoostedTrees(rows, plain);
await trainForest(rows, fixed);
await trainGam(rows, data);
await trainBoostedTrees(rows, both);
await trainBoostedTrees(rows, { ...boost, target: "price", types });
await crossValidate(trainBoostedTrees, rows, { ...both, folds: 3 });
await crossValidate(flag ? trainForest : trainGam, rows, plain);
await prepareDataset(rows, data);
await prepareDataset(() => [rows, frame], { target: "other" });
await prepareDataset(
  async function* () {
    yield rows;
    yield dense;
  },
  { target: "price" },
);

// Functions of the caller's own.
export const fitTable = (table: Table, options: DataOptions & BoostOptions): Promise<TreeModel> =>
  trainBoostedTrees(table, options);
export const fitAnyTable = <T extends Table>(table: T) =>
  trainForest(table, { target: "price", types: { shop: "text" }, monotone: { x1: 1 } });
export const fitAnyRows = <R extends Row>(rows: R[]) => trainGam(rows, { target: "price" });
export const fitRecords = <R extends Record<string, Cell>>(rows: readonly R[], target: keyof R & string) =>
  trainBoostedTrees(rows, { target, exclude: ["id"], types });
export const fitPriced = <R extends { price: number }>(rows: R[], features: string[]) =>
  trainBoostedTrees(rows, { target: "price", features, types: { price: "number" } });
export const fitKeyed = <R extends Sale, K extends keyof R & string>(rows: R[], target: K, features: K[]) =>
  trainBoostedTrees(rows, { target, features });
export const fitNamed = <Name extends string>(target: Name) => trainBoostedTrees(rows, { target });
export const fitWith = <Options extends DataOptions & BoostOptions>(options: Options) =>
  trainBoostedTrees(rows, options);
export const fitPrice = <Options extends BoostOptions>(options: Options) =>
  trainBoostedTrees(rows, { ...options, target: "price" });
export const fitColumns = <T extends Record<string, Column>>(table: T) => trainGam(table, { target: "y" });
export const score = <T extends Table>(model: TreeModel, table: T) =>
  [model.predictBatch(table), evaluate(model, table, { target: "y" }), predictTable(model, table)] as const;
export const forward = (...given: Parameters<typeof trainBoostedTrees>) => trainBoostedTrees(...given);
forward(rows, { target: "price", leaves: 4 });
forward(columns, { target: "price" });
type Train = (table: Table, options: DataOptions) => Promise<TreeModel>;
export const trainers: Train[] = [trainBoostedTrees, trainForest, trainGam];
await (flag ? trainBoostedTrees : trainGam)(rows, { target: "price" });

// Models, and explicit type arguments.
const regression: TreeModel<number, Float64Array> = await trainForest(rows, { ...plain, task: "regression" });
typeOf(await predictTable<number, Float64Array>(regression, rows)).is<Float64Array>(true);
typeOf(await predictTable(regression, rows)).is<Float64Array>(true);
typeOf((await trainBoostedTrees(rows, { ...plain, loss: "log" })).predict(rows[0])).is<Label>(true);
typeOf((await trainBoostedTrees(rows, { ...plain, loss: "poisson" })).predict([1])).is<number>(true);
typeOf((await trainBoostedTrees(rows, { ...plain, group: "shop" })).predict([1])).is<number>(true);
declare const dataset: Dataset;
export const gam: GamModel = await trainGam(dataset, { rounds: 3 });
export const topics: TopicModel = await trainTopics(frame.column("body"));
export let model = await trainBoostedTrees(dataset);
model = await trainForest(rows, plain);
model = await trainGam(rows, plain);
export const isGam = (await trainBoostedTrees(rows, plain)).kind === "gam";
export const models: TreeModel[] = [model, gam, regression, await loadModel(bytes, { expect: "trees" })];
