/**
 * Finds a word's index in `words`, by open addressing outside the JavaScript heap. A Map of millions of words
 * takes more of the heap than the words do, and its overflow ends the process.
 */
export class WordIds {
  /** Pairs of a hash and an index plus 1. At most half of them are in use. */
  #slots = new Int32Array(2048);
  /** No text can be written to make its words collide. The indices do not depend on it. */
  readonly #seed = (Math.random() * 2 ** 32) | 0;

  constructor(private readonly words: string[]) {}

  /** Gives -1 for a word that is not there. */
  find(word: string): number {
    return this.#slots[this.#slotOf(this.#hash(word), word) + 1] - 1;
  }

  /** Appends a word that is not there yet to `words`, and gives its index. */
  add(word: string): number {
    if (4 * this.words.length >= this.#slots.length) {
      const old = this.#slots;
      this.#slots = new Int32Array(2 * old.length);
      for (let at = 0; at < old.length; at += 2) if (old[at + 1] > 0) this.#put(old[at], old[at + 1]);
    }
    this.#put(this.#hash(word), this.words.push(word));
    return this.words.length - 1;
  }

  #hash(word: string): number {
    let hash = this.#seed;
    for (let at = 0; at < word.length; at++) {
      hash = Math.imul(hash ^ word.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** The slot that holds `word`, or else the first free one. */
  #slotOf(hash: number, word?: string): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let at = hash & mask;
    while (slots[at + 1] > 0 && !(slots[at] === hash && this.words[slots[at + 1] - 1] === word))
      at = (at + 2) & mask;
    return at;
  }

  #put(hash: number, entry: number): void {
    const at = this.#slotOf(hash);
    this.#slots[at] = hash;
    this.#slots[at + 1] = entry;
  }
}
