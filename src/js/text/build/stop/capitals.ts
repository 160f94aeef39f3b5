// Words are folded to lower case, where "US", "IT" and the "A" of "vitamin A" look like stop words.

/** Two or three capitals, "U.S", or one capital that starts no sentence, name or word of a title. */
const CAPITALS =
  /[A-Z](?![a-z])(?<![\w\xc0-\u024f'’].)(?:[A-Z]{1,2}|\.[A-Z]|(?<=[\w\xdf-\u024f] [^I])(?!\.? [A-Z]|-))(?![\w\xc0-\u024f'’])/g;
const LEAST_SHARE = 0.25;

/** Counts the short words that are written in capitals. */
export class Capitals {
  readonly #counts = new Map<string, number>();

  see(text: string): void {
    const found = text.match(CAPITALS);
    // Text that is all in capitals says nothing of any one word.
    if (!found || !/[a-z]/.test(text)) return;
    for (const word of found) this.#counts.set(word, (this.#counts.get(word) ?? 0) + 1);
  }

  /** The words, in lower case, that are in capitals often enough to be names. `countOf` counts all uses. */
  names(countOf: (word: string) => number): Set<string> {
    const totals = new Map<string, number>();
    for (const [written, count] of this.#counts) {
      const word = written.replace(".", "").toLowerCase();
      totals.set(word, (totals.get(word) ?? 0) + count);
    }
    return new Set(
      [...totals].flatMap(([word, count]) => (count >= countOf(word) * LEAST_SHARE ? word : [])),
    );
  }
}
