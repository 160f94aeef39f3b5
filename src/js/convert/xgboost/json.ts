import { parsePythonJson } from "../common/json.js";
import { cutOff, malformed } from "../common/refusals.js";

/** XGBoost writes its version last, so a file that ends with it is whole. */
const ENDING = /"version"\s*:\s*\[[\d,\s]*\][\s,]*\}/;

export function parseXgboostJson(text: string): unknown {
  try {
    return parsePythonJson(text);
  } catch (error) {
    return ENDING.test(text.slice(-200)) ? malformed(`its JSON cannot be read (${error})`) : cutOff();
  }
}
