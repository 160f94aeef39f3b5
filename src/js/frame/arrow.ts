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
}

/** apache-arrow's `Data` or flechette's `Batch`. */
interface ArrowChunk {
  length: number;
  nullCount: number;
  values: Float64Array | BigInt64Array;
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
const [INT, FLOAT, DECIMAL, DATE, TIMESTAMP] = [2, 3, 7, 8, 10];

type Decoder = (values: ArrowChunk["values"], index: number) => Cell;

const asStored: Decoder = (values, index) => values[index];

/** The libraries' getters differ on these types, and may refuse 64-bit values, so we read the buffers. */
function decoderOf({
  typeId,
  bitWidth = 128,
  precision,
  scale = 0,
  unit = 1,
}: ArrowType): Decoder | undefined {
  if (typeId === INT || (typeId === FLOAT && precision)) return asStored;
  if (typeId === TIMESTAMP) {
    if (unit === 0) return (values, index) => Number(values[index]) * 1000;
    const perMillisecond = 1000 ** (unit - 1);
    const divisor = BigInt(perMillisecond);
    return (values, index) => {
      const ticks = values[index] as bigint;
      return Number(ticks / divisor) + Number(ticks % divisor) / perMillisecond;
    };
  }
  if (typeId !== DECIMAL) return undefined;
  return (values, index) => {
    const words = new Uint32Array(values.buffer, values.byteOffset + (index * bitWidth) / 8, bitWidth / 32);
    const unscaled = words.reduceRight((sum, word) => (sum << 32n) | BigInt(word), 0n);
    return Number(`${BigInt.asIntN(bitWidth, unscaled)}e${-scale}`);
  };
}

function declaredType({ typeId, dictionary }: ArrowType): ColumnType | undefined {
  if (dictionary) return dictionary.typeId === INT ? "category" : declaredType(dictionary);
  return typeId === DATE || typeId === TIMESTAMP ? "date" : undefined;
}

export function viewArrowColumn(column: ArrowColumn): ColumnView {
  const decode = decoderOf(column.type);
  const chunks = column.data;
  let [current, first] = [0, 0];
  const seek = (row: number): ArrowChunk => {
    while (row < first) first -= chunks[--current].length;
    while (row >= first + chunks[current].length) first += chunks[current++].length;
    return chunks[current];
  };
  const read = (row: number): Cell => {
    if (!decode) return column.get(row);
    const chunk = seek(row);
    const valid = !chunk.nullCount || (chunk.getValid ?? chunk.isValid)?.call(chunk, row - first);
    return valid ? decode(chunk.values, row - first) : null;
  };
  const cells = (span: Span): ArrayLike<Cell> => {
    const chunk = decode === asStored && span.count > 0 && !span.picks && seek(span.start);
    const end = span.start - first + span.count;
    if (!chunk || chunk.nullCount || end > chunk.length) return gather(span, read);
    return chunk.values.subarray(end - span.count, end);
  };
  // A table makes a new column each time that it is asked, around the same chunks.
  const is = (other: object): boolean => chunks.length > 0 && (other as ArrowColumn).data?.[0] === chunks[0];
  return { type: declaredType(column.type), cells, is };
}
