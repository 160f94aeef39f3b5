import { compiledOnce } from "./wasm.js";

/** The compiled prediction binary. Its bindings are `#engine/predict`. */
export const predictModule = compiledOnce({
  file: "predict.wasm",
  url: () => new URL("../assets/predict.wasm", import.meta.url),
  inline: () => import("#inline/predict.wasm"),
});
