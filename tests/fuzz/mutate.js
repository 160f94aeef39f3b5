// Small random changes to bytes, text and JSON, aimed at the values that parsers get wrong.

const INTEGERS = [
  0,
  1,
  2,
  3,
  4,
  7,
  8,
  10,
  16,
  31,
  32,
  33,
  64,
  127,
  128,
  255,
  256,
  257,
  1000,
  65535,
  65536,
  1e6,
  1e7,
  1e9,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
  -1,
  -2,
];
const FLOATS = [
  0,
  -0,
  0.5,
  -1.5,
  5e-324,
  1e-40,
  1e39,
  1e300,
  -1e308,
  2 ** 53,
  Number.NaN,
  Infinity,
  -Infinity,
];
const WORDS = [
  "",
  " ",
  "__proto__",
  "constructor",
  "length",
  "nan",
  "inf",
  "null",
  "1e999",
  "0x10",
  "é\u0301😀",
];
const PUNCTUATION = [
  "\n",
  "\r\n",
  "\r",
  " ",
  "\t",
  ",",
  ";",
  ":",
  "=",
  '"',
  "#",
  "-",
  ".",
  "[",
  "{",
  "\0",
  "\ufeff",
];

const splice = (bytes, at, removed, added) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

/** Most changes keep the length, so that what follows still lines up. */
export function mutateBytes(original, dice) {
  const bytes = Buffer.from(original);
  if (bytes.length < 8) return Buffer.concat([bytes, Buffer.of(dice.below(256))]);
  // Counts and sizes gather at the front.
  const at = dice.below(Math.min(bytes.length, dice.chance(0.25) ? 64 : Infinity));
  const room = (width) => Math.min(at, bytes.length - width);
  const span = 1 + dice.below(dice.pick([4, 16, 256]));
  const from = dice.below(bytes.length);
  switch (dice.below(13)) {
    case 0:
    case 1:
      bytes[at] ^= 1 << dice.below(8);
      return bytes;
    case 2:
      bytes[at] += dice.pick([-1, 1]);
      return bytes;
    case 3:
      bytes[at] = dice.pick(INTEGERS);
      return bytes;
    case 4:
      bytes.writeUInt32LE(dice.pick(INTEGERS) >>> 0, room(4));
      return bytes;
    case 5:
    case 11: {
      const counts = smallIntegerOffsets(bytes);
      const offset = counts.length > 0 ? dice.pick(counts) : room(4);
      const before = bytes.readUInt32LE(offset);
      const after = mutateNumber(before, dice) >>> 0;
      // A count that is stored twice is only believed if it changes everywhere.
      const twins = dice.chance(0.5) ? counts.filter((other) => bytes.readUInt32LE(other) === before) : [];
      for (const place of [offset, ...twins]) bytes.writeUInt32LE(after, place);
      return bytes;
    }
    case 6:
      bytes.writeDoubleLE(dice.pick(FLOATS), room(8));
      return bytes;
    case 7:
      bytes.copy(bytes, at, from, from + span);
      return bytes;
    case 8:
      return bytes.fill(dice.pick([0, 255]), at, Math.min(at + span, bytes.length));
    case 9:
      return splice(bytes, at, 1, varint(dice.pick(INTEGERS) >>> 0));
    case 10:
      return splice(bytes, at, dice.chance(0.2) ? bytes.length : span, Buffer.of());
    default:
      return splice(bytes, at, 0, bytes.subarray(from, from + span));
  }
}

/** Where a length or an index is likely to be. */
function smallIntegerOffsets(bytes) {
  const offsets = [];
  for (let at = 0; at + 4 <= bytes.length; at++) {
    if (bytes[at] !== 0 && bytes.readUInt32LE(at) < 4096) offsets.push(at);
  }
  return offsets;
}

const varint = (value) =>
  value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of(value | 128), varint(value >>> 7)]);

const mutateNumber = (value, dice) =>
  dice.pick([
    value + 1,
    value - 1,
    value * 2,
    -value,
    dice.pick(INTEGERS),
    dice.pick(INTEGERS),
    dice.pick(FLOATS),
  ]);

function mutateList(items, dice) {
  const [at, other] = [dice.below(items.length), dice.below(items.length)];
  if (items.length === 0) return [dice.pick(INTEGERS)];
  const change = dice.pick([
    () => items.toSpliced(at, 1),
    () => items.toSpliced(at, 0, items[other]),
    () => items.with(at, items[other]),
    () => items.with(at, items[other]).with(other, items[at]),
    () => items.slice(0, at),
  ]);
  return change();
}

function replaceOne(text, pattern, dice, replacement) {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text + dice.pick(WORDS);
  const { 0: found, index } = dice.pick(matches);
  return text.slice(0, index) + replacement(found, matches) + text.slice(index + found.length);
}

/** `words` are the format's own keywords. */
export function mutateText(text, dice, words = WORDS) {
  const word = () => dice.pick(dice.chance(0.7) ? words : WORDS);
  const changeLine = (line) =>
    dice.pick([
      () => replaceOne(line, /-?\d+(\.\d+)?(e[-+]?\d+)?/gi, dice, (found) => mutateNumber(+found, dice)),
      () => replaceOne(line, /\d+/g, dice, (_, all) => dice.pick(all)[0]),
      () => replaceOne(line, /[^\s,;=:"]+/g, dice, word),
      () => replaceOne(line, /[^\w]|$/g, dice, () => dice.pick([...PUNCTUATION, ""])),
      () => replaceOne(line, /./g, dice, (found) => found.repeat(dice.pick([0, 2, 20, 5000]))),
      () => mutateList(line.split(" "), dice).join(" "),
    ])();
  if (dice.chance(0.05)) {
    const number = dice.pick(text.match(/\b\d{1,9}\b/g) ?? ["0"]);
    return text.replace(new RegExp(`\\b${number}\\b`, "g"), mutateNumber(+number, dice));
  }
  const lines = text.split("\n");
  if (dice.chance(0.15)) return mutateList(lines, dice).join("\n");
  const at = dice.below(Math.min(lines.length, dice.chance(0.25) ? 12 : Infinity));
  return lines.with(at, changeLine(lines[at])).join("\n");
}

/** Stands for nesting that is too deep for `JSON.stringify`, until `toJsonBytes`. */
const DEEP = "(deep)";

export const toJsonBytes = (value) =>
  Buffer.from(JSON.stringify(value).replaceAll(`"${DEEP}"`, "[".repeat(20_000) + "]".repeat(20_000)));

const isContainer = (value) => typeof value === "object" && value !== null;

/** Changes one place, found by a walk from the top, so that long arrays do not crowd out single settings. */
export function mutateJson(value, dice, words = WORDS) {
  const entries = isContainer(value) ? Object.entries(value) : [];
  if (entries.length > 0 && dice.chance(0.88)) {
    const nested = entries.filter(([, item]) => isContainer(item));
    const [key, item] = dice.pick(nested.length > 0 && dice.chance(0.5) ? nested : entries);
    const changed = mutateJson(item, dice, words);
    return Array.isArray(value) ? value.with(+key, changed) : { ...value, [key]: changed };
  }
  if (dice.chance(0.25) || value === null || value === undefined) {
    return dice.pick([
      null,
      true,
      [],
      {},
      [value],
      DEEP,
      { length: 1e9 },
      { toString: 1 },
      dice.pick(INTEGERS),
      dice.pick(WORDS),
    ]);
  }
  if (Array.isArray(value)) return mutateList(value, dice);
  if (isContainer(value)) {
    if (dice.chance(0.3))
      return { ...value, [dice.pick(words)]: dice.pick([true, [], DEEP, dice.pick(words)]) };
    return Object.fromEntries(entries.toSpliced(dice.below(entries.length), 1));
  }
  if (typeof value === "number") return mutateNumber(value, dice);
  return typeof value === "string" ? mutateText(value, dice, words) : !value;
}
