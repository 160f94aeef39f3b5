/** A column's first so many different texts are each kept once. */
export const MOST_DISTINCT = 2 ** 16;
/** What the strings of one table may take of the JavaScript heap, whose overflow ends the process. */
const HEAP_BYTES = 96 << 20;
const ENTRY_BYTES = 80;
const TEXTS_PER_BLOCK = 256;

/** Shared by the columns of a table. */
export class HeapBudget {
  bytes = HEAP_BYTES;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A column's texts, by index. Past the first ones they are packed as UTF-8 outside the heap, repeats too. */
export class TextPool {
  length = 0;
  /** The first texts, which are all different. */
  readonly distinct: string[] = [];
  readonly #indices = new Map<string, number>();
  readonly #blocks: { bytes: Uint8Array; ends: Uint32Array }[] = [];
  #unpacked: string[] = [];

  constructor(private readonly budget: HeapBudget) {}

  add(text: string): number {
    const known = this.#indices.get(text);
    if (known !== undefined) return known;
    if (this.length === this.distinct.length && this.length < MOST_DISTINCT && this.budget.bytes > 0) {
      // Joining makes a copy. A slice would keep the whole piece of the file that it was cut from.
      const copy = [text.slice(0, 1), text.slice(1)].join("");
      this.budget.bytes -= ENTRY_BYTES + 2 * text.length;
      this.#indices.set(copy, this.distinct.push(copy) - 1);
    } else if (this.#unpacked.push(text) === TEXTS_PER_BLOCK) this.#pack();
    return this.length++;
  }

  at(index: number): string {
    const place = index - this.distinct.length;
    if (place < 0) return this.distinct[index];
    const block = this.#blocks[Math.floor(place / TEXTS_PER_BLOCK)];
    const at = place % TEXTS_PER_BLOCK;
    if (!block) return this.#unpacked[at];
    return decoder.decode(block.bytes.subarray(at === 0 ? 0 : block.ends[at - 1], block.ends[at]));
  }

  #pack(): void {
    const texts = this.#unpacked;
    this.#unpacked = [];
    const bytes = new Uint8Array(3 * texts.reduce((sum, text) => sum + text.length, 0));
    let end = 0;
    const ends = Uint32Array.from(texts, (text) => {
      end += encoder.encodeInto(text, bytes.subarray(end)).written;
      return end;
    });
    this.#blocks.push({ bytes: bytes.slice(0, end), ends });
  }
}
