import { compiledOnce } from "./wasm.js";

/** Each address is spelled out, since bundlers look for it in the source. */
export const TRAINING_MODULES = {
  trees: {
    unshared: compiledOnce({
      file: "train.wasm",
      url: () => new URL("../assets/train.wasm", import.meta.url),
      inline: () => import("#inline/train.wasm"),
    }),
    shared: compiledOnce({
      file: "train-threads.wasm",
      url: () => new URL("../assets/train-threads.wasm", import.meta.url),
      inline: () => import("#inline/train-threads.wasm"),
    }),
  },
  topics: {
    unshared: compiledOnce({
      file: "topics.wasm",
      url: () => new URL("../assets/topics.wasm", import.meta.url),
      inline: () => import("#inline/topics.wasm"),
    }),
    shared: compiledOnce({
      file: "topics-threads.wasm",
      url: () => new URL("../assets/topics-threads.wasm", import.meta.url),
      inline: () => import("#inline/topics-threads.wasm"),
    }),
  },
};
