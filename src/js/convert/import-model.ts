import { CoppiceError, show } from "../core/errors.js";
import { MAX_IMPORT_BYTES } from "../core/limits.js";
import { checkOptions, isRecord, type OptionsOf, oneOf, option } from "../core/options.js";
import { hasTag } from "../core/realm.js";
import { describeWrongFile, opening } from "../core/sniff.js";
import { readSource } from "../core/source.js";
import type { Source } from "../core/types.js";
import { createTreeModel } from "../model/trees/model.js";
import { writeSection } from "../model/trees/section/write.js";
import type { TreeModel } from "../model/trees/types.js";
import type { ForeignModel } from "./common/foreign.js";
import { malformed } from "./common/refusals.js";
import { readLightGbm } from "./lightgbm/read-model.js";
import { parseXgboostJson } from "./xgboost/json.js";
import { readXgboost } from "./xgboost/read-model.js";
import { parseUbjson } from "./xgboost/ubjson.js";

export const IMPORT_OPTIONS = {
  /** Which rounds of an early-stopped XGBoost model to keep: up to the best that the file names, or all. */
  iterations: option(oneOf("all", "best"), { default: "best" }),
};

export interface ImportOptions extends OptionsOf<typeof IMPORT_OPTIONS> {}

const SAVE_XGBOOST = 'call save_model("model.json") on the XGBoost model';
const SAVE_LIGHTGBM = 'call save_model("model.txt") on the LightGBM booster';
const SAVE_EITHER = `${SAVE_XGBOOST}, or ${SAVE_LIGHTGBM}`;

/** Files that are often passed by mistake, each recognised by how it starts. */
const MISTAKES: [RegExp, string][] = [
  [/^COPPICE\0/, "is already a coppice file: open it with loadModel"],
  [
    /^(\x80|ccopy_?reg|x[^ -~]|x\^)/,
    `looks like a Python pickle or joblib file. Load it in Python, then ${SAVE_EITHER}`,
  ],
  [
    /^(binf|CONFIG-offset)|\0(reg|binary|multi|rank|count|survival):[a-z]/,
    `looks like XGBoost's old binary format. Load it in XGBoost 3.0 or older, then ${SAVE_XGBOOST}`,
  ],
  [
    /^\s*(booster\[\d+\]:|0:(\[|leaf=)|\[\s*"0:|(\[\s*"?\s*)?\{\s*\\?"nodeid)/,
    `looks like an XGBoost text dump, which lacks the base score and objective. Instead of dump_model, ${SAVE_XGBOOST}`,
  ],
  [/^PK[^ -~]/, "looks like a zip archive: unpack it first"],
  [/^(\xff\xfe|\xfe\xff)/, "looks like UTF-16 text: save it as UTF-8"],
  [
    /^[^\n]*\.(json|ubj|txt|model|bin)$/,
    "looks like a file's name. Pass the file's bytes or text, or a URL object",
  ],
];

function refuse(description: string): never {
  throw new CoppiceError("INVALID_MODEL", `The source ${description}.`);
}

function checkLength(length: number): void {
  if (length <= MAX_IMPORT_BYTES) return;
  throw new CoppiceError(
    "LIMIT_EXCEEDED",
    `The model has ${length} bytes; the limit is ${MAX_IMPORT_BYTES}.`,
  );
}

/** Reads parsed JSON or UBJSON. With `best`, an early-stopped model ends at its best round. */
function readDocument(document: unknown, best: boolean): ForeignModel {
  const first = Array.isArray(document) ? document[0] : document;
  if (typeof first === "string" || (isRecord(first) && "nodeid" in first)) {
    refuse(`looks like an XGBoost dump, which lacks the base score and objective. Instead, ${SAVE_XGBOOST}`);
  }
  const top = isRecord(document) ? document : {};
  if ("tree_info" in top) refuse(`looks like LightGBM's JSON dump. Instead of dump_model, ${SAVE_LIGHTGBM}`);
  // A checkpoint holds the model beside its configuration.
  const model = isRecord(top.Model) ? top.Model : top;
  if (!isRecord(model.learner)) refuse(`is JSON, but no XGBoost model. To make one, ${SAVE_XGBOOST}`);
  if ("generic_param" in model.learner)
    refuse(`is XGBoost's configuration. Instead of save_config, ${SAVE_XGBOOST}`);
  return readXgboost(model, best);
}

function readContent(content: string | Uint8Array, best: boolean): ForeignModel {
  checkLength(content.length);
  const isText = typeof content === "string";
  const start = isText ? content.slice(0, 256).replace(/^\ufeff/, "") : opening(content);
  const text = (): string => (isText ? content : new TextDecoder().decode(content)).trimStart();
  if (/^\{[LlIiU][^ -~]/.test(start)) {
    if (isText) refuse("is UBJSON that was read as text: pass its bytes");
    return readDocument(parseUbjson(content), best);
  }
  if (/^\s*tree\s/.test(start)) return readLightGbm(text());
  const mistake = describeWrongFile(start) ?? MISTAKES.find(([pattern]) => pattern.test(start))?.[1];
  if (/^\s*\{/.test(start) && !/^\s*\{\s*"nodeid/.test(start))
    return readDocument(parseXgboostJson(text()), best);
  return refuse(
    mistake ?? `starts with ${show(start.slice(0, 24))}, which no model does. To make one, ${SAVE_EITHER}`,
  );
}

/** Whether this is parsed JSON, as opposed to a source of bytes. */
const isParsed = (source: object): boolean =>
  Array.isArray(source) || (hasTag(source, "Object") && !("arrayBuffer" in source));

/** Reads XGBoost's JSON (as text, bytes or parsed) or UBJSON, or LightGBM's text. */
export async function importModel(
  source: string | object | Source,
  options?: ImportOptions,
): Promise<TreeModel> {
  checkOptions("importModel", options, IMPORT_OPTIONS);
  const best = (options?.iterations ?? IMPORT_OPTIONS.iterations.default) === "best";
  if (hasTag(source, "Blob") || hasTag(source, "File")) checkLength((source as Blob).size);
  const { section, ...head } =
    typeof source !== "string" && isParsed(source)
      ? readDocument(source, best)
      : readContent(
          typeof source === "string" ? source : await readSource(source as Source, "INVALID_MODEL"),
          best,
        );
  return createTreeModel({ ...head, trees: writeSection(section, malformed) });
}
