// Decides which words and phrases of a corpus are stop words.

import type { Yielder } from "../../../core/pacing.js";
import { fold, type TokenizerSpec } from "../../read/words.js";
import type { Language } from "../language.js";
import type { TextOptions } from "../options.js";
import type { HeadwordOf } from "../phrases.js";
import type { WordCounter } from "../word-counter.js";
import { eraseStopPhrases, splitEntries } from "./stop-phrases.js";
import { isLetterOrEnding, isNumber, stopWordsOf } from "./stop-words.js";

const readLists = new WeakMap<object, string[]>();

/** Remembers what a generator gave, since several columns share one set of options. */
function foldAll(words: Iterable<string> | false | undefined): string[] {
  if (!words) return [];
  const list = readLists.get(words) ?? Array.from(words, (word) => fold(String(word)).trim());
  if ("next" in words) readLists.set(words, list);
  return list;
}

/** The stop words that the caller gave. */
export const ownStopWords = (options: TextOptions): string[] => [
  ...foldAll(options.stopWords),
  ...foldAll(options.extraStopWords),
];

export interface StopSettings {
  options: TextOptions;
  forTopics: boolean;
  /** Whose lists to use. It is empty for text of no known language, and absent where no list applies. */
  languages?: Language[];
  inherited?: TokenizerSpec;
  /** The words of a continued model. Only a stop list drops them. */
  known: ReadonlySet<string>;
}

export class StopFilter {
  /** Folded. */
  readonly words: Set<string>;
  phrases: string[][];
  /** Whether stray letters and syllables are dropped, as they are when topics use a language's list. */
  readonly dropsFragments: boolean;
  readonly #counter: WordCounter;
  readonly #known: ReadonlySet<string>;
  readonly #dropsNumbers: boolean;
  /** The ids of the caller's single words, whose other forms are stop words too. */
  readonly #own: number[];

  static async create(counter: WordCounter, settings: StopSettings): Promise<StopFilter> {
    const { languages, forTopics } = settings;
    const names = counter.capitals.names(counter.countOf);
    return new StopFilter(
      counter,
      settings,
      languages ? await stopWordsOf(languages, !forTopics, names) : [],
    );
  }

  private constructor(counter: WordCounter, settings: StopSettings, listed: string[]) {
    const { options, forTopics, languages, known } = settings;
    const inherited = options.stopWords === undefined ? settings.inherited : undefined;
    const own = ownStopWords(options);
    const entries = splitEntries(own, counter.hasText, counter.version);
    this.#counter = counter;
    this.#known = known;
    this.#own = entries.filter((entry) => entry.length === 1).map(([word]) => counter.idOf(word));
    this.words = new Set([...listed, ...(inherited?.stopWords ?? []), ...own]);
    this.phrases = [...(inherited?.stopPhrases ?? []), ...entries.filter((entry) => entry.length > 1)];
    // They need ids before the words are stemmed, since the corpus may have them only in other forms.
    for (const word of this.phrases.flat()) if (word) counter.idOf(word);
    this.dropsFragments = forTopics && (languages !== undefined || Boolean(inherited?.stopWords.length));
    // Given as tokens with no stop words, numbers may be ids, such as those of products in a basket.
    this.#dropsNumbers = forTopics && (counter.hasText || options.stopWords !== false);
  }

  readonly has = (word: string): boolean =>
    this.words.has(fold(word)) ||
    (!this.#known.has(word) &&
      ((this.#dropsNumbers && isNumber(word)) ||
        (this.dropsFragments && isLetterOrEnding(word, this.#counter.version))));

  /** Whether a word takes part in stemming. The caller's stop words do, so that their forms are found. */
  stemmable(): (word: string) => boolean {
    const own = new Set(this.#own.map((word) => this.#counter.words[word]));
    return (word) => own.has(word) || !this.has(word);
  }

  /** Makes stop words of these words, in all their forms. */
  addWithForms(ids: Iterable<number>, headwordOf: HeadwordOf): void {
    const headwords = new Set(Array.from(ids, headwordOf));
    this.#counter.words.forEach((form, word) => {
      if (headwords.has(headwordOf(word))) this.words.add(fold(form));
    });
  }

  /** Applies the caller's words and phrases to every form, and takes the phrases out of the counter's tokens. */
  async apply(headwordOf: HeadwordOf, yielder: Yielder): Promise<void> {
    const counter = this.#counter;
    this.addWithForms(this.#own, headwordOf);
    if (this.phrases.length === 0) return;
    // The entry as it was written stands in for the erased words.
    const stopWord = counter.idOf(this.phrases[0].join(" "));
    this.words.add(counter.words[stopWord]);
    const spellings = counter.words.map((_, word) => fold(counter.words[headwordOf(word)]));
    const spelled = this.phrases.map((phrase) => phrase.map((word) => word && spellings[counter.idOf(word)]));
    const distinct = new Map(spelled.map((phrase) => [phrase.join(" "), phrase]));
    this.phrases = [...distinct.values()].sort((a, b) => b.length - a.length);
    await eraseStopPhrases(counter, this.phrases, spellings, stopWord, yielder);
  }
}
