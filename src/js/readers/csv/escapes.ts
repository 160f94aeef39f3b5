// Some writers put a backslash before a quote in place of doubling it. The parser's own option for that misreads a
// cell that ends in a backslash, so each escaped character is hidden from it behind a stand-in.

/** Unicode reserves the code points from here on for a program's internal use. */
const FIRST_STAND_IN = 0xfdd0;

export class Escapes {
  readonly #characters: string[];
  readonly #pattern: RegExp;
  /** Whether the last piece ended in the middle of a pair. */
  #isOpen = false;

  constructor(
    private readonly mark: string,
    delimiter: string,
  ) {
    this.#characters = ['"', mark, delimiter[0], "\n"];
    this.#pattern = new RegExp(`\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}([^]?)`, "g");
  }

  /** Takes the next piece of the file. Other pairs stay as they are, as in `\N` and `C:\data`. */
  hide(piece: string): string {
    const text = this.#isOpen ? this.mark + piece : piece;
    this.#isOpen = false;
    return text.replace(this.#pattern, (pair, character) => {
      const index = this.#characters.indexOf(character);
      if (index >= 0) return String.fromCharCode(FIRST_STAND_IN + index);
      this.#isOpen = character === "";
      return this.#isOpen ? "" : pair;
    });
  }

  restore(cell: string): string {
    return cell.replace(
      /[\uFDD0-\uFDD3]/g,
      (standIn) => this.#characters[standIn.charCodeAt(0) - FIRST_STAND_IN],
    );
  }
}
