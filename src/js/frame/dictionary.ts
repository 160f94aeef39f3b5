import type { Cell } from "../core/types.js";
import { Growing } from "./growing.js";

const MOST_CELLS = 2 ** 16;

/**
 * A dictionary-encoded column: an id for each cell. Training reads a table twice, and looking strings up is
 * slow, so the second reading uses the ids from the first.
 */
export class Dictionary {
  readonly #idOf = new Map<Cell, number>();
  readonly #ids = new Growing(Uint16Array);

  /**
   * Adds cells and gives their ids. With too many distinct cells it gives `undefined`, and must be discarded.
   */
  add(cells: ArrayLike<Cell>): Uint16Array | undefined {
    const idOf = this.#idOf;
    const ids = this.#ids.extend(cells.length);
    for (let at = 0; at < ids.length; at++) {
      const id = idOf.get(cells[at]);
      if (id === undefined && idOf.size === MOST_CELLS) return undefined;
      ids[at] = id ?? idOf.set(cells[at], idOf.size).size - 1;
    }
    return ids;
  }

  /**
   * Visits each distinct id in `ids`, with the index where it first occurs and how often it does.
   */
  eachDistinct(ids: Uint16Array, visit: (place: number, count: number) => void): void {
    const counts = new Uint32Array(this.#idOf.size);
    const firsts: number[] = [];
    for (let at = 0; at < ids.length; at++) if (counts[ids[at]]++ === 0) firsts.push(at);
    for (const at of firsts) visit(at, counts[ids[at]]);
  }

  /**
   * Gives a function that returns the `code` of the next `count` cells. It consumes the ids, so call it once.
   */
  replay(code: (cell: Cell) => number): (count: number) => Float32Array<ArrayBuffer> {
    const codes = Float32Array.from(this.#idOf.keys(), (cell) => code(cell));
    const ids = this.#ids.take();
    let next = 0;
    return (count) => {
      const [values, first] = [new Float32Array(count), next];
      for (let at = 0; at < count; at++) values[at] = codes[ids[first + at]];
      next += count;
      return values;
    };
  }
}
