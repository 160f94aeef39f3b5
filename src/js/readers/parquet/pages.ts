// The cells of one column in one row group, a page at a time.

import type { ColumnMetaData, Compressors, DecodedArray, PageHeader } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import { MAX_FILE_ROWS } from "../../core/limits.js";
import { checkCellLength, checkLimit } from "../table/limits.js";
import { listText } from "../table/nested.js";
import type { Leaf } from "./leaves.js";
import type { Convert, Value } from "./values.js";

export interface Chunk {
  leaf: Leaf;
  metadata: ColumnMetaData;
  convert: Convert;
  compressors: Compressors;
  /** Counts bytes that are about to be unpacked, and throws if they are too many. */
  spend(bytes: number): void;
}

interface Page {
  /** The values of a nested column are only those that are there. Its levels say where they belong. */
  values: (Value | null)[];
  definitionLevels?: ArrayLike<number>;
  repetitionLevels?: ArrayLike<number>;
}

const isUpTo = (count: number, most: number): boolean =>
  Number.isInteger(count) && count >= 0 && count <= most;

/** hyparquet believes a page's header. This gives its count and encoding, if it fits what is left of the column. */
function checkHeader(
  header: PageHeader,
  bytesLeft: number,
  valuesLeft: number,
): { num_values: number; encoding: string } {
  const { type, compressed_page_size: packed, uncompressed_page_size: size } = header;
  const second = type === "DATA_PAGE_V2" ? header.data_page_header_v2 : undefined;
  const details =
    type === "DICTIONARY_PAGE"
      ? header.dictionary_page_header
      : type === "DATA_PAGE"
        ? header.data_page_header
        : second;
  const fits =
    details &&
    isUpTo(packed, bytesLeft) &&
    isUpTo(size, Number.POSITIVE_INFINITY) &&
    isUpTo(details.num_values, type === "DICTIONARY_PAGE" ? 8 * size : valuesLeft) &&
    (!second ||
      (isUpTo(second.num_nulls, second.num_values) &&
        isUpTo(second.repetition_levels_byte_length, packed) &&
        isUpTo(second.definition_levels_byte_length, packed)));
  if (!fits) throw new Error("a page's header does not fit its column");
  checkLimit(details.num_values, MAX_FILE_ROWS, "values in one page");
  return details;
}

function* pagesOf(file: Uint8Array, { leaf, metadata, convert, compressors, spend }: Chunk): Generator<Page> {
  const start = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const reader = { view, offset: start };
  const { element } = leaf.path[leaf.path.length - 1];
  const decoder = {
    type: metadata.type,
    codec: metadata.codec,
    // An element with no type leaves the values as they are stored.
    element: { name: element.name, type_length: element.type_length },
    schemaPath: leaf.path,
    pathInSchema: metadata.path_in_schema,
    parsers: DEFAULT_PARSERS,
    compressors,
  };
  if (metadata.type !== element.type) throw new Error("a column has two types");
  let dictionary: DecodedArray | undefined;
  for (let left = Number(metadata.num_values); left > 0; ) {
    const header = parquetHeader(reader);
    const isDictionary = header.type === "DICTIONARY_PAGE";
    const { num_values: count, encoding } = checkHeader(header, file.length - reader.offset, left);
    spend(header.uncompressed_page_size);
    const {
      data = [],
      definitionLevels,
      repetitionLevels,
    } = readPage(reader, header, decoder, dictionary, 0);
    const isLookedUp = !isDictionary && encoding.endsWith("_DICTIONARY");
    if (isLookedUp && !dictionary) throw new Error("a dictionary is missing");
    const values: Page["values"] = [];
    for (const stored of data) {
      if (stored === undefined) throw new Error("a value is not in its dictionary");
      values.push(stored === null || isLookedUp ? stored : convert(stored as never));
    }
    if (isDictionary) dictionary = values;
    else {
      left -= count;
      yield { values, definitionLevels, repetitionLevels };
    }
  }
}

/** Yields one cell for each row. A row's values in a list may span pages. */
export function* cellsOf(file: Uint8Array, chunk: Chunk): Generator<(Value | null)[]> {
  const { path, isList } = chunk.leaf;
  const present = getMaxDefinitionLevel(path);
  let [list, listLength]: [Value[] | undefined, number] = [undefined, 0];
  for (const { values, definitionLevels, repetitionLevels = [] } of pagesOf(file, chunk)) {
    if (!definitionLevels?.length) {
      yield values;
      continue;
    }
    const cells: (Value | null)[] = [];
    for (let [at, next] = [0, 0]; at < definitionLevels.length; at++) {
      const value = definitionLevels[at] === present ? values[next++] : null;
      if (!isList) {
        cells.push(value);
        continue;
      }
      if (!list || repetitionLevels[at] === 0) {
        if (list) cells.push(listText(list));
        [list, listLength] = [[], 0];
      }
      if (value === null) continue;
      list.push(value);
      const length = typeof value === "string" ? value.length + 1 : 1;
      listLength += length;
      checkCellLength(listLength);
      chunk.spend(length);
    }
    yield cells;
  }
  if (list) yield [listText(list)];
}
