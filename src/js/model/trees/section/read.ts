// Reads a trees section. It checks nothing, since the engine has accepted the bytes first.

import {
  type Leaf,
  type PlainTree,
  type Split,
  SplitFlag,
  TEST_FORM,
  TEST_SHIFT,
  type Test,
  TestKind,
  type TreeSection,
} from "./layout.js";

/** The scales of a packed tree, whose numbers are stored as small integers. */
interface Packing {
  valueStep: number;
  coverStep: number;
  gainShift: number;
}

/** The upper half of the float64 1, from which a packed tree's first gain is a difference. */
const FIRST_GAIN = 0x3ff00000;
const double = new DataView(new ArrayBuffer(8));

function fromUpperHalf(bits: number): number {
  double.setUint32(0, bits);
  double.setUint32(4, 0);
  return double.getFloat64(0);
}

class ByteReader {
  readonly #view: DataView;
  #at = 0;

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.#view = new DataView(buffer, byteOffset, length);
  }

  u8(): number {
    return this.#view.getUint8(this.#at++);
  }

  u32(): number {
    this.#at += 4;
    return this.#view.getUint32(this.#at - 4, true);
  }

  f64(): number {
    this.#at += 8;
    return this.#view.getFloat64(this.#at - 8, true);
  }

  /** A float64 without its lowest `leftOut` bytes, which are 0. */
  shortF64(leftOut: number): number {
    for (let byte = 0; byte < 8; byte++) double.setUint8(byte, byte < leftOut ? 0 : this.u8());
    return double.getFloat64(0, true);
  }

  /** A varint in zigzag order: 0, -1, 1, -2 and so on. */
  signed(): number {
    const word = this.varint();
    return (word >>> 1) ^ -(word & 1);
  }

  /** A power of two, stored as its exponent. */
  step(): number {
    return fromUpperHalf(FIRST_GAIN + (this.signed() << 20));
  }

  /** An unsigned LEB128. */
  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.u8();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  }
}

function readCodes(input: ByteReader, isBitmap: boolean): number[] {
  const codes: number[] = [];
  for (let index = 0, length = input.varint(); index < length; index++) {
    if (isBitmap) {
      const byte = input.u8();
      for (let bit = 0; bit < 8; bit++) if ((byte >> bit) & 1) codes.push(8 * index + bit);
    } else {
      // Each code is stored as the number of codes that are skipped before it.
      codes.push((codes.at(-1) ?? -1) + 1 + input.varint());
    }
  }
  return codes;
}

function readTest(input: ByteReader): Test {
  const feature = input.varint();
  const byte = input.u8();
  const [kind, form] = [byte % TEST_FORM, Math.floor(byte / TEST_FORM)];
  if (kind === TestKind.atMost || kind === TestKind.nonZeroAtMost) {
    return { feature, kind, threshold: input.shortF64(form) };
  }
  return { feature, kind, threshold: 0, codes: readCodes(input, form > 0) };
}

/** Splits are stored depth first and leaves from left to right, and that order implies the children. */
function readSplits(input: ByteReader, tests: Test[], packing?: Packing): Split[] {
  const count = input.varint();
  const splits: Split[] = [];
  const awaitingRight: { parent: Split; rightIsLeaf: boolean }[] = [];
  let leaves = 0;
  let gain = FIRST_GAIN;
  while (splits.length < count) {
    const word = input.varint();
    gain = packing ? ((gain >>> packing.gainShift) + input.signed()) << packing.gainShift : input.u32();
    const nextSplit = splits.length + 1;
    const split = {
      test: tests[word >>> TEST_SHIFT],
      missingLeft: (word & SplitFlag.missingLeft) !== 0,
      left: word & SplitFlag.leftIsLeaf ? ~leaves++ : nextSplit,
      right: 0,
      gain: fromUpperHalf(gain),
    };
    splits.push(split);
    awaitingRight.push({ parent: split, rightIsLeaf: (word & SplitFlag.rightIsLeaf) !== 0 });
    // A leaf ends a branch, so the node after it is the right child of the nearest split that lacks one.
    for (let latest = split.left; latest < 0; ) {
      const waiting = awaitingRight.pop();
      if (!waiting) break;
      latest = waiting.rightIsLeaf ? ~leaves++ : nextSplit;
      waiting.parent.right = latest;
    }
  }
  return splits;
}

function readLeaf(input: ByteReader, packing?: Packing): Leaf {
  if (packing)
    return { value: input.signed() * packing.valueStep, cover: input.varint() * packing.coverStep };
  const value = input.f64();
  const coverPlusOne = input.varint();
  return { value, cover: coverPlusOne > 0 ? coverPlusOne - 1 : input.f64() };
}

/** A leaf of a tree of all outputs. One that gives every output leaves out their numbers. */
function readVectorLeaf(input: ByteReader, outputs: number, { valueStep, coverStep }: Packing) {
  const values = new Map<number, number>();
  for (let count = input.varint(), output = 0; values.size < count; output++) {
    if (count < outputs) output += input.varint();
    values.set(output, input.signed() * valueStep);
  }
  return { values, cover: input.varint() * coverStep };
}

function* treeOfEachOutput(input: ByteReader, splits: Split[], outputs: number, packing: Packing) {
  const vectors = Array.from({ length: splits.length + 1 }, () => readVectorLeaf(input, outputs, packing));
  for (const split of splits) split.gain /= outputs;
  for (let output = 0; output < outputs; output++) {
    let leaves: Leaf[] | undefined;
    yield {
      output,
      splits,
      // With a thousand classes these would be millions of objects, and most callers need few or none.
      get leaves() {
        leaves ??= vectors.map(({ values, cover }) => ({ value: values.get(output) ?? 0, cover }));
        return leaves;
      },
    };
  }
}

function* readTrees(input: ByteReader, tests: Test[], outputs: number): Generator<PlainTree> {
  const count = input.u32();
  // The number of splits in all trees, which only the engine needs.
  input.u32();
  for (let index = 0; index < count; index++) {
    // The output, plus `outputs` if the tree is packed; or twice `outputs` if it is of them all.
    const form = input.varint();
    const packing =
      form < outputs
        ? undefined
        : { valueStep: input.step(), coverStep: input.step(), gainShift: input.u8() };
    const splits = readSplits(input, tests, packing);
    if (packing && form === 2 * outputs) yield* treeOfEachOutput(input, splits, outputs, packing);
    else {
      const leaves = Array.from({ length: splits.length + 1 }, () => readLeaf(input, packing));
      yield { output: form % outputs, splits, leaves };
    }
  }
}

/** The trees are decoded one at a time, as they are asked for, so they can be iterated only once. */
export function readSection(bytes: Uint8Array): TreeSection {
  const input = new ByteReader(bytes);
  const features = input.u32();
  const curve = input.u8();
  const factor = input.f64();
  const base = Array.from({ length: input.u32() }, () => input.f64());
  const tests = Array.from({ length: input.u32() }, () => readTest(input));
  return { features, curve, factor, base, trees: readTrees(input, tests, base.length) };
}
