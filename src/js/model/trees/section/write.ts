// Writes a trees section in its plain forms, which keep an imported model's numbers exactly.
// The engine then checks the result like any other section.

import {
  type Leaf,
  type PlainTree,
  type Split,
  SplitFlag,
  TEST_SHIFT,
  type Test,
  TestKind,
  type TreeSection,
} from "./layout.js";

/** Throws the caller's error for trees that cannot be written. */
type Refuse = (problem: string) => never;

const TEST_KINDS = Object.keys(TestKind).length;
/** Gains are clamped to this size, so that rounding cannot make one infinite. */
const LARGEST_GAIN = 1e300;
const LARGEST_VARINT = 2 ** 32 - 1;

class ByteWriter {
  #view = new DataView(new ArrayBuffer(1 << 16));
  readonly #double = new DataView(new ArrayBuffer(8));
  #length = 0;

  /** Returns where the bytes go. It may replace the view, so it must be called before the view is read. */
  #reserve(bytes: number): number {
    if (this.#length + bytes > this.#view.byteLength) {
      const larger = new Uint8Array(2 * this.#view.byteLength);
      larger.set(new Uint8Array(this.#view.buffer));
      this.#view = new DataView(larger.buffer);
    }
    this.#length += bytes;
    return this.#length - bytes;
  }

  u8(value: number): void {
    const at = this.#reserve(1);
    this.#view.setUint8(at, value);
  }

  u32(value: number): void {
    const at = this.#reserve(4);
    this.#view.setUint32(at, value, true);
  }

  f64(value: number): void {
    const at = this.#reserve(8);
    this.#view.setFloat64(at, value, true);
  }

  /** The upper 32 bits of a float64, rounded to the nearest. They hold about six digits. */
  upperHalf(value: number): void {
    this.#double.setFloat64(0, value);
    this.u32(this.#double.getUint32(0) + (this.#double.getUint32(4) >>> 31));
  }

  /** An unsigned LEB128. */
  varint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.u8((rest & 0x7f) | 0x80);
    this.u8(rest);
  }

  finish(): Uint8Array {
    return new Uint8Array(this.#view.buffer.slice(0, this.#length));
  }
}

/**
 * The nodes that the root reaches, in the file's order. The children are not renumbered, since the file only
 * says whether each is a leaf.
 */
function depthFirst({ output, splits, leaves }: PlainTree, refuse: Refuse): PlainTree {
  const ordered: PlainTree = { output, splits: [], leaves: [] };
  const visits = new Uint8Array(splits.length);
  for (const pending = [splits.length > 0 ? 0 : ~0]; pending.length > 0; ) {
    const node = pending.pop() as number;
    const isSound = node < 0 ? leaves[~node] : splits[node] && visits[node]++ === 0;
    if (!isSound) refuse("the nodes of a tree do not form one");
    if (node < 0) ordered.leaves.push(leaves[~node]);
    else {
      ordered.splits.push(splits[node]);
      pending.push(splits[node].right, splits[node].left);
    }
  }
  return ordered;
}

/** Orders sets of codes as a dictionary orders words. */
function compareCodes(a: number[] = [], b: number[] = []): number {
  for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return a.length - b.length;
}

const compareTests = (a: Test, b: Test): number =>
  a.feature - b.feature || a.kind - b.kind || a.threshold - b.threshold || compareCodes(a.codes, b.codes);

/** A test, and its position in the file's list of them. */
interface ListedTest {
  test: Test;
  index: number;
}

/** The distinct tests in the file's order, and for each tree the entry of each of its splits. */
function listTests(trees: PlainTree[], features: number, refuse: Refuse) {
  // Two levels of numeric keys spare a large model the cost of making a string of every threshold.
  const byFeatureAndKind = new Map<number, Map<number | string, ListedTest>>();
  const distinct: ListedTest[] = [];
  function entryOf({ test }: Split): ListedTest {
    const { feature, kind, threshold, codes } = test;
    if (!Number.isInteger(feature) || feature < 0 || feature >= features) {
      refuse(`a split is on feature ${feature}, which it lacks`);
    }
    const group = feature * TEST_KINDS + kind;
    const known = byFeatureAndKind.get(group) ?? new Map<number | string, ListedTest>();
    byFeatureAndKind.set(group, known);
    const key = codes?.join() ?? threshold;
    let entry = known.get(key);
    if (!entry) {
      entry = { test, index: 0 };
      known.set(key, entry);
      distinct.push(entry);
    }
    return entry;
  }
  const ofTrees = trees.map(({ splits }) => splits.map(entryOf));
  distinct.sort((a, b) => compareTests(a.test, b.test));
  for (const [index, entry] of distinct.entries()) entry.index = index;
  return { distinct, ofTrees };
}

function writeTest(out: ByteWriter, { feature, kind, threshold, codes }: Test): void {
  out.varint(feature);
  out.u8(kind);
  if (codes) {
    out.varint(codes.length);
    for (let i = 0; i < codes.length; i++) out.varint(i === 0 ? codes[0] : codes[i] - codes[i - 1] - 1);
  } else {
    // Adding 0 turns -0 into 0, which is the same test.
    out.f64(threshold + 0);
  }
}

function writeSplit(out: ByteWriter, { missingLeft, left, right, gain }: Split, test: number): void {
  const flags =
    (missingLeft ? SplitFlag.missingLeft : 0) |
    (left < 0 ? SplitFlag.leftIsLeaf : 0) |
    (right < 0 ? SplitFlag.rightIsLeaf : 0);
  out.varint((test << TEST_SHIFT) | flags);
  // A gain of NaN or -0 is written as 0. The engine's writer keeps the sign of -0.
  out.upperHalf(Math.max(-LARGEST_GAIN, Math.min(gain, LARGEST_GAIN)) || 0);
}

function writeLeaf(out: ByteWriter, { value, cover }: Leaf): void {
  const isCount = Number.isInteger(cover) && cover >= 0 && cover < LARGEST_VARINT;
  out.f64(value);
  out.varint(isCount ? cover + 1 : 0);
  if (!isCount) out.f64(cover);
}

/** A tree's nodes may be numbered in any order, as long as split 0 is the root. */
export function writeSection(section: TreeSection, refuse: Refuse): Uint8Array {
  const trees = Array.from(section.trees, (tree) => depthFirst(tree, refuse));
  const { distinct, ofTrees } = listTests(trees, section.features, refuse);
  const out = new ByteWriter();
  out.u32(section.features);
  out.u8(section.curve);
  out.f64(section.factor);
  out.u32(section.base.length);
  for (const margin of section.base) out.f64(margin);

  out.u32(distinct.length);
  for (const { test } of distinct) writeTest(out, test);

  out.u32(trees.length);
  out.u32(trees.reduce((sum, { splits }) => sum + splits.length, 0));
  trees.forEach(({ output, splits, leaves }, tree) => {
    out.varint(output);
    out.varint(splits.length);
    for (let at = 0; at < splits.length; at++) writeSplit(out, splits[at], ofTrees[tree][at].index);
    for (const leaf of leaves) writeLeaf(out, leaf);
  });
  return out.finish();
}
