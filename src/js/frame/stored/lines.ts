/** The line on which each row of a file begins. It keeps only the rows that skip a line. */
export class RowLines {
  /** Pairs of a row and its line. */
  #jumps = new Uint32Array(16);
  #count = 0;
  #next = -1;

  /** Rows are added in order. */
  add(row: number, line: number): void {
    if (line !== this.#next) {
      if (2 * this.#count === this.#jumps.length) {
        const jumps = new Uint32Array(2 * this.#jumps.length);
        jumps.set(this.#jumps);
        this.#jumps = jumps;
      }
      this.#jumps.set([row, line], 2 * this.#count++);
    }
    this.#next = line + 1;
  }

  readonly lineOf = (row: number): number => {
    let [low, high] = [0, this.#count];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#jumps[2 * middle] <= row) low = middle;
      else high = middle;
    }
    return this.#jumps[2 * low + 1] + row - this.#jumps[2 * low];
  };
}
