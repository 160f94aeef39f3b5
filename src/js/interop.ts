export { exportLightGbm } from "./interop/export-lightgbm.js";
export { importModel } from "./interop/import-model.js";
export { readLibsvm } from "./interop/libsvm.js";
