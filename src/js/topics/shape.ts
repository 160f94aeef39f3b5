// What the lengths of a corpus's documents say: which model suits it, and whether it can give good topics.

import type { Job } from "../runtime/job.js";
import { eachDocument } from "../text/build/phrases.js";
import type { EncodedCorpus } from "./corpus.js";

/** A document of up to this many tokens, after the filters, seldom has room for a second theme. */
const SHORT_DOCUMENT = 25;
const FEW_DOCUMENTS = 20;
const MOSTLY = 0.75;

export interface CorpusShape {
  documents: number;
  /** How many documents have a token. */
  filled: number;
  /** How many have only one word, once or repeated. */
  oneWord: number;
  /** Whether most tokens are in short documents. */
  isShort: boolean;
}

export async function measureCorpus(job: Job, { words, starts }: EncodedCorpus): Promise<CorpusShape> {
  let [filled, oneWord, shortTokens] = [0, 0, 0];
  await eachDocument(starts, job, (document) => {
    const [start, end] = [starts[document], starts[document + 1]];
    if (start === end) return;
    let at = start;
    while (at < end && words[at] === words[start]) at++;
    filled++;
    if (at === end) oneWord++;
    if (end - start <= SHORT_DOCUMENT) shortTokens += end - start;
  });
  return { documents: starts.length - 1, filled, oneWord, isShort: 2 * shortTokens > words.length };
}

export function warnOfShape(
  job: Job,
  { documents, filled, oneWord }: CorpusShape,
  { words, topics, learnsAlpha }: { words: number; topics: number; learnsAlpha: boolean },
): void {
  if (filled < documents) {
    const message = `${documents - filled} of the ${documents} documents have no words left. Their mixture is the prior.`;
    job.warn({ code: "EMPTY_DOCUMENTS", message });
  }
  if (oneWord > MOSTLY * filled) {
    const message = `${oneWord} of the ${filled} documents with words have only one. Topics come from words that occur together, so these mean little. Join the documents that belong together, or count the words instead.`;
    job.warn({ code: "ONE_WORD_DOCUMENTS", message });
  }
  if (words < topics) {
    const message = `There are ${topics} topics but only ${words} words, so topics will repeat or stay empty.`;
    job.warn({ code: "FEW_WORDS", message });
  }
  if (learnsAlpha && filled < FEW_DOCUMENTS) {
    const message = `${filled} documents are too few to learn alpha well. Split them into paragraphs, or set alpha.`;
    job.warn({ code: "FEW_DOCUMENTS", message });
  }
}
