import { loadModel, type TreeModel } from "coppice/predict";

export type Question = "importance" | "explain" | "tree";

let loading: Promise<TreeModel>;

addEventListener("message", async ({ data }: MessageEvent<Uint8Array | [Question, unknown[]]>) => {
  if (data instanceof Uint8Array) {
    loading = loadModel(data, { expect: "trees" });
    return;
  }
  try {
    const model = await loading;
    postMessage({ value: Reflect.apply(model[data[0]], model, data[1]) });
  } catch (error) {
    postMessage({ error: (error as Error).message });
  }
});
