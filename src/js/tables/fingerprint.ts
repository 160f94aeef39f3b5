import type { Cell } from "../types.js";
import type { Block } from "./block.js";
import { asLevel } from "./cells.js";
import { matrixReader } from "./numeric.js";
import type { Span } from "./span.js";
import type { TableView } from "./view.js";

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
    if (typeof cell === "number" || cell instanceof Date) {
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

/** Tells whether two readings of some batches gave the same values. Where they are cut does not matter. */
export class Fingerprint {
  readonly #hashes = new Map<string | symbol, number>();
  static readonly #MATRIX = [Symbol(), Symbol()];

  #update(key: string | symbol, step: (hash: number) => number): void {
    this.#hashes.set(key, step(this.#hashes.get(key) ?? 0));
  }

  addCells(name: string, cells: ArrayLike<Cell>): void {
    this.#update(name, (hash) => mixCells(hash, cells));
  }

  #addBlock({ matrices, entries }: Block): void {
    const [values, places] = Fingerprint.#MATRIX;
    for (const part of entries ? [entries] : matrices)
      this.#update(values, (hash) => mixArray(hash, part.values));
    if (entries) this.#update(places, (hash) => mixArray(hash, entries.features));
  }

  open(view: TableView, names: readonly string[]): (span: Span) => void {
    if (view.matrix) {
      const read = matrixReader(view.matrix, names.map(view.indexOf), [...names.keys()]);
      return (span) => this.#addBlock(read(span));
    }
    const sources = names.map((name) => view.column(name));
    return (span) => {
      for (const [index, source] of sources.entries()) this.addCells(names[index], source?.cells(span) ?? []);
    };
  }

  /** What differs from `other`, if anything does: a column, where that is known. */
  difference(other: Fingerprint): { column?: string } | undefined {
    for (const [key, hash] of this.#hashes) {
      if (other.#hashes.get(key) !== hash) return typeof key === "string" ? { column: key } : {};
    }
    return undefined;
  }
}
