export { readLdaC, readUci } from "./interop/bag-of-words.js";
export { exportLightGbm } from "./interop/export-lightgbm.js";
export { importModel } from "./interop/import-model.js";
export { readLibsvm } from "./interop/libsvm.js";
export { dumpTopics, topicsFromCounts } from "./interop/topics.js";
