import type { Yielder } from "../../core/pacing.js";
import type { TextOptions } from "../../text/build/options.js";
import { VocabularyBuilder } from "../../text/build/vocabulary.js";

const LETTERS_PER_YIELD = 20_000;

/** Chooses the vocabulary of a text column. Texts wait until `count`, which is too slow to run without pauses. */
export class ColumnWords {
  readonly #builder: VocabularyBuilder;
  #unread: string[] = [];

  constructor(options?: TextOptions) {
    this.#builder = new VocabularyBuilder("column", options);
  }

  add(text: string): void {
    this.#unread.push(text);
  }

  async count(yielder: Yielder): Promise<void> {
    const texts = this.#unread;
    this.#unread = [];
    for (let next = 0; next < texts.length; await yielder.yieldIfDue()) {
      for (
        let letters = 0;
        next < texts.length && letters < LETTERS_PER_YIELD;
        letters += texts[next++].length
      ) {
        this.#builder.add(texts[next]);
      }
    }
  }

  async finish(yielder: Yielder) {
    await this.count(yielder);
    return this.#builder.finish(yielder);
  }
}
