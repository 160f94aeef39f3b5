import type { Cell, ColumnType } from "../core/types.js";
import type { ColumnView } from "./column.js";
import { gather, type Span } from "./span.js";

interface ArrowType {
  typeId: number;
  bitWidth?: number;
  precision?: number;
  scale?: number;
  unit?: number;
  dictionary?: ArrowType;
  children?: { type: ArrowType }[];
}

/** apache-arrow's `Data` or flechette's `Batch`. */
interface ArrowChunk {
  length: number;
  nullCount: number;
  values: Float64Array | BigInt64Array;
  dictionary?: ArrowColumn;
  /** With run-end encoding: where each run ends, and its value. */
  children: ArrowChunk[];
  getValid?(index: number): boolean;
  isValid?(index: number): boolean;
}

/** apache-arrow's `Vector` or flechette's `Column`. */
export interface ArrowColumn {
  type: ArrowType;
  length: number;
  data: ArrowChunk[];
  get(row: number): Cell;
}

// The type ids of the Arrow format.
const [INT, FLOAT, DECIMAL, DATE, TIME, TIMESTAMP, DURATION, RUN_END] = [2, 3, 7, 8, 9, 10, 18, 22];

/** Reads a cell of a chunk that is not null. */
type Decoder = (chunk: ArrowChunk, index: number) => Cell;

const asStored: Decoder = ({ values }, index) => values[index];

/** A signed integer of `bits` bits. The libraries and their versions hold these in arrays of different types. */
function integerAt({ values }: ArrowChunk, index: number, bits: number): bigint {
  if (bits === 64 && typeof values[index] === "bigint") return BigInt.asIntN(64, values[index]);
  const words = new Uint32Array(values.buffer, values.byteOffset + (index * bits) / 8, bits / 32);
  return BigInt.asIntN(
    bits,
    words.reduceRight((sum, word) => (sum << 32n) | BigInt(word), 0n),
  );
}

function timestampDecoder(unit: number): Decoder {
  if (unit === 0) return (chunk, index) => Number(integerAt(chunk, index, 64)) * 1000;
  const perMillisecond = 1000 ** (unit - 1);
  const divisor = BigInt(perMillisecond);
  return (chunk, index) => {
    const ticks = integerAt(chunk, index, 64);
    return Number(ticks / divisor) + Number(ticks % divisor) / perMillisecond;
  };
}

function cellOf(chunk: ArrowChunk, index: number, decode: Decoder): Cell {
  const valid = !chunk.nullCount || (chunk.getValid ?? chunk.isValid)?.call(chunk, index);
  return valid ? decode(chunk, index) : null;
}

/** Finds the chunk that holds a row. It is quickest when rows are asked for in order. */
function chunkFinder(chunks: ArrowChunk[]) {
  const found = { chunk: chunks[0], index: 0 };
  let [current, first] = [0, 0];
  return (row: number) => {
    while (row < first) first -= chunks[--current].length;
    while (row >= first + chunks[current].length) first += chunks[current++].length;
    found.chunk = chunks[current];
    found.index = row - first;
    return found;
  };
}

function dictionaryDecoder(decode: Decoder): Decoder {
  let levels: ArrowColumn | undefined;
  let find: ReturnType<typeof chunkFinder>;
  return ({ dictionary, values }, row) => {
    if (dictionary !== levels) find = chunkFinder((dictionary as ArrowColumn).data);
    levels = dictionary;
    const { chunk, index } = find(Number(values[row]));
    return cellOf(chunk, index, decode);
  };
}

function runDecoder(decode: Decoder): Decoder {
  return ({ children: [ends, runs] }, row) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ends.values[middle] > row) high = middle;
      else low = middle + 1;
    }
    return cellOf(runs, low, decode);
  };
}

/** The type of the values behind a dictionary or a run-end encoding. */
const innerType = ({ typeId, dictionary, children }: ArrowType): ArrowType | undefined =>
  typeId === RUN_END ? children?.[1].type : dictionary;

/** The libraries' getters differ on these types, and may refuse 64-bit values, so we read the buffers. */
function decoderOf(type: ArrowType): Decoder | undefined {
  const { typeId, bitWidth = 128, precision, scale = 0, unit = 1 } = type;
  const inner = innerType(type);
  if (inner) {
    const decode = decoderOf(inner);
    return decode && (typeId === RUN_END ? runDecoder : dictionaryDecoder)(decode);
  }
  if ([INT, TIME, DURATION].includes(typeId) || (typeId === FLOAT && precision)) return asStored;
  if (typeId === TIMESTAMP) return timestampDecoder(unit);
  if (typeId !== DECIMAL) return undefined;
  return (chunk, index) => Number(`${integerAt(chunk, index, bitWidth)}e${-scale}`);
}

function declaredType(type: ArrowType): ColumnType | undefined {
  if (type.dictionary?.typeId === INT) return "category";
  const inner = innerType(type);
  if (inner) return declaredType(inner);
  return type.typeId === DATE || type.typeId === TIMESTAMP ? "date" : undefined;
}

/** Stands for a value that its library cannot give, such as a list of huge integers. No column accepts it. */
const UNREADABLE = {} as Cell;

function getCell(column: ArrowColumn, row: number): Cell {
  try {
    return column.get(row);
  } catch {
    return UNREADABLE;
  }
}

export function viewArrowColumn(column: ArrowColumn): ColumnView {
  const decode = decoderOf(column.type);
  const chunks = column.data;
  const find = chunkFinder(chunks);
  const read = (row: number): Cell => {
    if (!decode) return getCell(column, row);
    const { chunk, index } = find(row);
    return cellOf(chunk, index, decode);
  };
  const cells = (span: Span): ArrayLike<Cell> => {
    if (decode !== asStored || span.count === 0 || span.picks) return gather(span, read);
    const { chunk, index } = find(span.start);
    const end = index + span.count;
    return chunk.nullCount || end > chunk.length ? gather(span, read) : chunk.values.subarray(index, end);
  };
  // A table makes a new column each time that it is asked, around the same chunks.
  const is = (other: object): boolean => chunks.length > 0 && (other as ArrowColumn).data?.[0] === chunks[0];
  return { type: declaredType(column.type), cells, is };
}
