import {
  aBoolean,
  aShare,
  either,
  integer,
  type OptionsOf,
  oneOf,
  option,
  rule,
} from "../../core/options.js";
import { LANGUAGES, languageOf } from "./language.js";

const aLanguage = rule<string>(
  `one of ${LANGUAGES.join(", ")} (for another language, give stopWords)`,
  (value) => typeof value === "string" && languageOf(value) !== undefined,
);

const aWordList = rule<Iterable<string>>(
  "a list of strings",
  (value) =>
    typeof value === "object" &&
    value !== null &&
    Symbol.iterator in value &&
    // A generator can be read only once, so only collections are looked into here.
    ("next" in value || [...(value as Iterable<unknown>)].every((word) => typeof word === "string")),
);

export const TEXT_OPTIONS = {
  /**
   * Whose stop words to drop and whose stemmer to use, such as `"de"`.
   * @default detected, but a table's column then keeps its stop words
   */
  language: option(aLanguage),
  /**
   * Your own list in place of the language's, or `false` for none.
   * @default the language's
   */
  stopWords: option(either(aWordList, oneOf(false))),
  /** Added to the stop words. An entry may be several words, such as `united states`. */
  extraStopWords: option(aWordList),
  /**
   * Drops words that are in fewer documents.
   * @default 1; 2 from 50 documents, 3 from 500, 5 from 5,000
   */
  minDocuments: option(integer(1, 2 ** 31)),
  /**
   * Drops words that are in a larger share of the documents.
   * @default 1; for topics, 0.95 from 50 documents
   */
  maxDocumentShare: option(aShare),
  /**
   * Keeps this many of the commonest words.
   * @default 100,000 for topics; 20,000 for a table's column
   */
  maxWords: option(integer(1, 2 ** 31)),
  /**
   * Joins neighbours such as `new york` into one word, if they occur together at least 5 times (3 in a small
   * corpus) with an NPMI of 0.5 or more.
   */
  phrases: option(aBoolean, { default: false }),
  /** Counts the forms of a word, such as `refund` and `refunded`, as one, shown by the commonest. */
  stem: option(aBoolean, { default: false }),
};

export interface TextOptions extends OptionsOf<typeof TEXT_OPTIONS> {}
