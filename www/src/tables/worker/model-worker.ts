import { loadModel, type TreeModel } from "coppice/predict";
import { QUESTIONS, type Question } from "./questions.js";

let loading: Promise<TreeModel>;

addEventListener("message", async ({ data }: MessageEvent<Uint8Array | [Question, unknown[]]>) => {
  if (data instanceof Uint8Array) {
    loading = loadModel(data, { expect: "trees" });
    return;
  }
  try {
    const [question, given] = data;
    postMessage({ value: await Reflect.apply(QUESTIONS[question], undefined, [await loading, ...given]) });
  } catch (error) {
    postMessage({ error: (error as Error).message });
  }
});
