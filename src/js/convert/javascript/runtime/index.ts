// The code of an exported module. It is never run from here: pkg-scripts/export-runtime.js cuts it into
// declarations, and `link.ts` chooses those that a model needs.

export { dateReader, timeReader, writeDateParts } from "../../../schema/read/dates.js";
export { levelReader } from "../../../schema/read/levels.js";
export { importedKey } from "../../../schema/read/names.js";
export { createReader } from "../../../text/read/words.js";
export * from "./curves.js";
export { textScorers } from "./linear.js";
export { classifier, regressor } from "./methods.js";
