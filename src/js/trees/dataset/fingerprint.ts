import type { Block } from "../../core/block.js";
import { isDate } from "../../core/realm.js";
import type { Cell } from "../../core/types.js";
import type { TableView } from "../../frame/view.js";
import { asLevel } from "../../schema/read/cells.js";
import { matrixReader } from "../../schema/read/numeric.js";
import type { Labelled } from "../../schema/target/labelled.js";

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) + 1;
}

function mixArray(start: number, array: Float32Array | Float64Array | Uint32Array): number {
  const words = new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
  let hash = start;
  for (let i = 0; i < words.length; i++) hash = mix(hash, words[i]);
  return hash;
}

function mixCells(start: number, cells: ArrayLike<Cell>): number {
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  let hash = start;
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    if (typeof cell === "number" || isDate(cell)) {
      number[0] = Number(cell);
      hash = Number.isNaN(number[0]) ? mix(hash, 0) : mix(mix(hash, words[0]), words[1]);
      continue;
    }
    const text = asLevel(cell) ?? "";
    for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
    hash = mix(hash, text.length);
  }
  return hash;
}

/** Hashes one reading of the batches, to compare it with another. The sizes of the batches do not matter. */
export class Fingerprint {
  readonly #columns = new Map<string, number>();
  readonly #rest = { values: 0, indices: 0, sizes: 0, targets: 0, weights: 0, groups: 0 };

  #addBlock({ matrices, entries }: Block): void {
    const rest = this.#rest;
    for (const { values } of entries ? [entries] : matrices) rest.values = mixArray(rest.values, values);
    if (!entries) return;
    const { starts, features } = entries;
    rest.indices = mixArray(rest.indices, features);
    for (let row = 1; row < starts.length; row++) rest.sizes = mix(rest.sizes, starts[row] - starts[row - 1]);
  }

  /** Returns a function that adds rows of `view` to the hashes. `names` are the columns that are features. */
  open(view: TableView, names: readonly string[]): (rows: Labelled) => void {
    const readMatrix = view.matrix && matrixReader(view.matrix, names.map(view.indexOf), [...names.keys()]);
    const sources = readMatrix ? [] : names.map((name) => ({ name, source: view.column(name) }));
    return (rows) => {
      for (const role of ["targets", "weights", "groups"] as const) {
        this.#rest[role] = mixCells(this.#rest[role], rows[role] ?? []);
      }
      if (readMatrix) this.#addBlock(readMatrix(rows.span));
      for (const { name, source } of sources) {
        this.#columns.set(name, mixCells(this.#columns.get(name) ?? 0, source?.cells(rows.span) ?? []));
      }
    };
  }

  /** Returns nothing if `other` is the same. A difference names its column, where that is known. */
  difference(other: Fingerprint): { column?: string } | undefined {
    for (const [column, hash] of this.#columns) if (other.#columns.get(column) !== hash) return { column };
    return JSON.stringify(this.#rest) === JSON.stringify(other.#rest) ? undefined : {};
  }
}
