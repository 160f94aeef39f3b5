// Checks the tokeniser that a saved file describes.

import { CoppiceError } from "../../core/errors.js";
import { isListOf, isRecord } from "../../core/options.js";
import { type TokenizerSpec, WORD_RULE_VERSION } from "./words.js";

const areWordLists = (lists: unknown = []): boolean =>
  Array.isArray(lists) && lists.every((words) => isListOf(words, "string"));

export function checkTokenizer(spec: unknown): asserts spec is TokenizerSpec {
  if (
    !isRecord(spec) ||
    ![[spec.stopWords, spec.stem ?? []], spec.stopPhrases, spec.forms].every((lists) => areWordLists(lists))
  ) {
    throw new CoppiceError("INVALID_MODEL", "The model cannot be used: its tokeniser is malformed.");
  }
  if (spec.version !== 1 && spec.version !== WORD_RULE_VERSION) {
    throw new CoppiceError("UNSUPPORTED_MODEL", "The model reads text by a newer rule; update coppice.");
  }
}
