// Reads a file to predict. CSV comes in chunks, and any other format whole.

import type { Frame, Warning } from "../../core/types.js";

import type { FrameColumn } from "../../frame/column.js";
import { openCsv } from "../../readers/csv/stream.js";
import { createDecoder, readText } from "../../readers/decode.js";
import { type OpenFile, withFile } from "../../readers/file.js";
import type { TableOptions } from "../../readers/table/options.js";
import { refuseUsage } from "../failure.js";
import { type Input, readChunks, webStream } from "../io/input.js";
import { frameColumns, likeSchema, namesOf } from "../model-columns.js";
import type { Chunk, Field, FileRecord, Reader } from "./chunk.js";
import { CsvChunker } from "./csv-chunker.js";
import { StyleSniffer } from "./csv-style.js";

type Use = (chunk: Chunk) => Promise<void>;

/** A frame keeps a file's own booleans and nulls as text. */
function fieldOf(column: FrameColumn, row: number): Field {
  const written = column.written(row);
  if (written === "true" || written === "false") return written === "true";
  return written === "" ? null : written;
}

function* recordsOf(frame: Frame): Generator<FileRecord> {
  const columns = [...frameColumns(frame).values()];
  yield { cells: columns.map(({ name }) => name), isHeader: true };
  for (let row = 0; row < frame.length; row++)
    yield { cells: columns.map((column) => fieldOf(column, row)), row };
}

async function streamCsv(
  { source, pacer }: OpenFile,
  size: number,
  options: TableOptions,
  model: Reader,
  use: Use,
) {
  if (Number(options.sheet ?? 1) !== 1) refuseUsage("--sheet is for workbooks, and the file is not one.");
  const sniffer = new StyleSniffer(createDecoder(options.encoding), options);
  let [bytesRead, from] = [0, 0];
  const onRead = (done: number): void => {
    bytesRead = done;
  };
  const pieces = readText(source, sniffer.decode, onRead, { hasLimit: false });
  try {
    const stream = await openCsv(pieces, options, pacer);
    const chunker = new CsvChunker(options, model, stream.dialect.delimiter, pacer);
    let layout: Chunk["layout"] | undefined;
    const flush = async (isLast: boolean): Promise<void> => {
      const { names, frame, records } = await chunker.take(isLast);
      layout ??= { names, csv: sniffer.style(stream, frame) };
      const share = { from, to: size && bytesRead / size };
      from = share.to;
      await use({ layout, frame, records, share });
    };
    for await (const records of stream.batches) if (chunker.push(records)) await flush(false);
    await flush(true);
    return chunker.warnings;
  } finally {
    await pieces.return(undefined);
  }
}

/** Gives the warnings about the file's layout that no chunk's frame has. */
export function forEachChunk(
  { chunks, size }: Input,
  given: TableOptions,
  model: Reader,
  use: Use,
): Promise<Warning[]> {
  const options = { ...given, like: likeSchema(model.schema) };
  return withFile("predict", webStream(chunks), options, async (file) => {
    if (file.format === "csv") return streamCsv(file, size, options, model, use);
    const frame = await readChunks(file.source.chunks(), options);
    const layout = { names: namesOf(frame) };
    await use({ layout, frame, records: recordsOf(frame), share: { from: 0, to: 1 } });
    return [];
  });
}
