/** Some of a column's cells: how many, and the first of them. */
export class Count {
  cells = 0;
  row = Number.POSITIVE_INFINITY;
  text = "";

  add(cells: number, row: number, text: string): void {
    this.cells += cells;
    if (row >= this.row) return;
    this.row = row;
    this.text = text;
  }

  static sum(counts: Count[]): Count {
    const sum = new Count();
    for (const { cells, row, text } of counts) sum.add(cells, row, text);
    return sum;
  }
}

/** The cells that fit only one of two readings, and those that fit both with different values. */
export type Votes<Choice extends string> = Record<Choice | "ambiguous", Count>;
