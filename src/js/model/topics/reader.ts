import { CoppiceError, show } from "../../core/errors.js";
import {
  createPhraseEraser,
  createReader,
  createSpeller,
  foldedIds,
  type TokenizerSpec,
} from "../../text/read/words.js";

/** Gives a document as text or as tokens, and a missing one as empty text. The caller checks each token. */
export function checkDocument(doc: unknown, row?: number): string | readonly string[] {
  if (typeof doc === "string" || Array.isArray(doc)) return doc;
  if (doc === null || doc === undefined || Number.isNaN(doc)) return "";
  throw notText(doc, row);
}

export function notText(value: unknown, row?: number): CoppiceError {
  const subject = row === undefined ? "A document" : `Document ${row}`;
  const message = `${subject} must be a string or an array of strings, but has ${show(value)}.`;
  return new CoppiceError("INVALID_DATA", message, { row });
}

export interface DocumentReader {
  /** The id of a token as it is spelled, or else without regard to case or form. */
  idOf(token: string): number | undefined;
  /** Drops stop phrases, and joins each pair of neighbouring tokens that the model knows as a phrase, from left to right. */
  joinPhrases(tokens: readonly string[]): readonly string[];
  /** The ids of the known words, in order. */
  read(doc: unknown, row?: number): number[];
  /** The id of a word or phrase that is one token, or else the ids of it read as text. */
  readTerm(term: string): number[];
}

export function documentReader(spec: TokenizerSpec, vocabulary: readonly string[]): DocumentReader {
  let readText: (text: string) => number[];
  let exact: Map<string, number>;
  let folded: Map<string, number>;
  const spell = createSpeller(spec);
  const eraseStopPhrases = createPhraseEraser(spec.stopPhrases);

  function idOf(token: string): number | undefined {
    exact ??= new Map(vocabulary.map((word, id) => [word, id]));
    const id = exact.get(token);
    if (id !== undefined) return id;
    folded ??= foldedIds(vocabulary, spec.version);
    return folded.get(spell(token));
  }

  function joinPhrases(given: readonly string[]): readonly string[] {
    let tokens = given;
    if (spec.stopPhrases) {
      const words = given.map((token) => spell(String(token)));
      eraseStopPhrases(words);
      tokens = given.map((token, at) => words[at] && token);
    }
    if (!spec.phrases) return tokens;
    const joined: string[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const isPair = typeof tokens[at] === "string" && typeof tokens[at + 1] === "string";
      const phrase = isPair ? `${tokens[at]} ${tokens[at + 1]}` : undefined;
      const isKnown = phrase !== undefined && idOf(phrase) !== undefined;
      joined.push(isKnown ? phrase : tokens[at]);
      if (isKnown) at++;
    }
    return joined;
  }

  function read(given: unknown, row?: number): number[] {
    const doc = checkDocument(given, row);
    if (typeof doc === "string") {
      readText ??= createReader(spec, vocabulary);
      return readText(doc);
    }
    for (const token of doc) if (typeof token !== "string") throw notText(token, row);
    const ids: number[] = [];
    for (const token of joinPhrases(doc)) {
      const id = idOf(token);
      if (id !== undefined) ids.push(id);
    }
    return ids;
  }

  function readTerm(term: string): number[] {
    const id = idOf(term);
    return id === undefined ? read(term) : [id];
  }

  return { idOf, joinPhrases, read, readTerm };
}
