// Drops the words that are too rare or too widespread to tell documents apart.

import type { TextOptions } from "./options.js";
import type { WordCounter } from "./word-counter.js";

/** A theme can fill most of a corpus, so topics drop only the words that nearly every document has. */
const TOPICS_DOCUMENT_SHARE = 0.95;

function defaultMinDocuments(documents: number): number {
  if (documents < 500) return documents < 50 ? 1 : 2;
  return documents < 5000 ? 3 : 5;
}

/**
 * Words in `known` always stay. A default is turned off if it would drop too many words, since the corpus is
 * then unlike prose.
 */
export function filterByFrequency(
  { words, documentCounts, documents }: WordCounter,
  candidates: number[],
  known: ReadonlySet<string>,
  options: TextOptions,
  forTopics: boolean,
) {
  const inAtLeast = (least: number) =>
    candidates.filter((id) => documentCounts[id] >= least || known.has(words[id]));
  let minDocuments = options.minDocuments ?? defaultMinDocuments(documents);
  if (options.minDocuments === undefined && inAtLeast(minDocuments).length * 50 < candidates.length) {
    minDocuments = 1;
  }
  const frequent = inAtLeast(minDocuments);

  const above = (share: number) =>
    frequent.filter((id) => documentCounts[id] > share * documents && !known.has(words[id]));
  const isProse = forTopics && documents >= 50 && above(TOPICS_DOCUMENT_SHARE).length * 8 <= frequent.length;
  const maxDocumentShare = options.maxDocumentShare ?? (isProse ? TOPICS_DOCUMENT_SHARE : 1);
  const tooCommon = new Set(above(maxDocumentShare));
  return { kept: frequent.filter((id) => !tooCommon.has(id)), tooCommon, minDocuments, maxDocumentShare };
}
