const ID_NAMES = [
  /^(?:|#|index|idx|row(?:[ _.]?(?:id|no|num|number|names?))?|unnamed: 0|__index_level_0__)$/i,
  /(?:^|[ _.-])id$/i,
  /[a-z]I[dD]$/,
];

/** Numbers that never repeat may be times or amounts, so only a name can mark them as ids. */
export const isNamedLikeId = (name: string): boolean => ID_NAMES.some((pattern) => pattern.test(name));

const MOST_ID_NUMBERS = 2 ** 17;

/** Follows whether a column's first values are whole numbers that never repeat. */
export class IdNumbers {
  #seen: Set<number> | undefined = new Set();

  get mayBeIds(): boolean {
    return this.#seen !== undefined;
  }

  add(values: ArrayLike<number>): void {
    for (let at = 0; at < values.length && this.#seen && this.#seen.size < MOST_ID_NUMBERS; at++) {
      if (!Number.isInteger(values[at]) || this.#seen.has(values[at])) this.ruleOut();
      else this.#seen.add(values[at]);
    }
  }

  ruleOut(): void {
    this.#seen = undefined;
  }
}
