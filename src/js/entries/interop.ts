export { importModel } from "../convert/import-model.js";
export { exportJavaScript } from "../convert/javascript/write-module.js";
export { exportLightGbm } from "../convert/lightgbm/write-model.js";
export type { SqlOptions } from "../convert/sql/options.js";
export { exportSql } from "../convert/sql/write-query.js";
export { dumpTopics, topicsFromCounts } from "../convert/topics.js";
export { readLdaC, readUci } from "../readers/bag-of-words.js";
export { readLibsvm } from "../readers/libsvm.js";
