import { type EmitWord, scanWords, WORD_RULE_VERSION } from "../read/words.js";
import { LanguageVote } from "./language.js";
import { withRecentWords } from "./recent-words.js";
import { segmentRun } from "./segment.js";
import { Capitals } from "./stop/capitals.js";
import { WordIds } from "./word-ids.js";

/** Set on a token that may form a phrase with the one before it. A flag bit keeps a token to four bytes. */
export const JOINED = 0x4000_0000;
export const WORD_ID = JOINED - 1;

/** Documents end to end: document `d` is `tokens[starts[d]..starts[d + 1]]`. */
export interface TokenStream {
  tokens: Int32Array<ArrayBuffer>;
  starts: number[];
}

/** Numbers words as they first appear, and counts them. It drops none. */
export class WordCounter {
  readonly words: string[] = [];
  /** How often each word occurs. */
  readonly counts: number[] = [];
  /** How many documents hold each word. */
  readonly documentCounts: number[] = [];
  readonly vote = new LanguageVote();
  readonly capitals = new Capitals();
  /** The version of the word rule. */
  readonly version: number;
  /** How many documents are not empty. */
  documents = 0;
  length = 0;
  /** Whether any document came as text, and not as tokens. */
  hasText = false;
  readonly #ids = new WordIds(this.words);
  readonly #lastDocument: number[] = [];
  readonly #starts = [0];
  readonly #keepsTokens: boolean;
  #tokens = new Int32Array(1024);
  #documentStart = 0;

  constructor(keepsTokens: boolean, version = WORD_RULE_VERSION) {
    this.version = version;
    this.#keepsTokens = keepsTokens;
  }

  readonly idOf = withRecentWords(this.words, (word) => {
    let id = this.#ids.find(word);
    if (id < 0) {
      // A slice of a string can keep all of it alive; this makes a copy.
      id = this.#ids.add(word.length > 12 ? [...word].join("") : word);
      this.counts.push(0);
      this.documentCounts.push(0);
      this.#lastDocument.push(-1);
    }
    return id;
  });

  readonly countOf = (word: string): number => this.counts[this.#ids.find(word)] ?? 0;

  readonly addWord: EmitWord = (word, joined) => {
    const id = this.idOf(word);
    this.counts[id]++;
    if (this.#lastDocument[id] !== this.documents) {
      this.#lastDocument[id] = this.documents;
      this.documentCounts[id]++;
    }
    if (this.#keepsTokens) {
      if (this.length === this.#tokens.length) {
        const larger = new Int32Array(this.length * 2);
        larger.set(this.#tokens);
        this.#tokens = larger;
      }
      this.#tokens[this.length] = joined ? id | JOINED : id;
    }
    this.length++;
  };

  /** As `addWord`, and the word counts toward the language. */
  readonly addVotingWord: EmitWord = (word, joined) => {
    this.vote.see(word);
    this.addWord(word, joined);
  };

  readonly #addRun: EmitWord = (run) => {
    for (const [index, word] of segmentRun(run, this.version > 1).entries())
      this.addVotingWord(word, index > 0);
  };

  /** Adds to the current document. */
  addText(text: string): void {
    this.hasText ||= text !== "";
    this.capitals.see(text);
    scanWords(text, this.addVotingWord, this.#addRun, this.version);
  }

  endDocument(): void {
    const length = this.length - this.#documentStart;
    if (length > 0) this.documents++;
    this.vote.endDocument(length, this.words.length);
    this.#documentStart = this.length;
    if (this.#keepsTokens) this.#starts.push(this.length);
  }

  stream(): TokenStream {
    return { tokens: this.#tokens.subarray(0, this.length), starts: this.#starts };
  }
}

/** Sorts the counter's word ids in place. Ties go by spelling, so the order of documents does not matter. */
export function commonestFirst({ words, counts }: WordCounter, ids: number[]): number[] {
  return ids.sort((a, b) => counts[b] - counts[a] || (words[a] < words[b] ? -1 : 1));
}
