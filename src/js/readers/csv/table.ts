import { createDecoder, readText } from "../decode.js";
import type { OpenFile } from "../file.js";
import type { StoredTable } from "../table/finish.js";
import type { CsvOptions } from "../table/options.js";
import { RawTable } from "../table/raw-table.js";
import { openCsv } from "./stream.js";

/**
 * Storing rows up to a limit takes gigabytes, which could end the process before the file is refused.
 * So where a source can be read twice, the first pass may give up storing them and only count.
 */
export async function readCsvTable(
  { source, pacer, progress }: OpenFile,
  options: CsvOptions,
): Promise<StoredTable> {
  for (let mayOnlyCount = source.repeatable; ; mayOnlyCount = false) {
    const position = { done: 0, size: source.size };
    const pieces = readText(source, createDecoder(options.encoding), (done) => {
      position.done = done;
      progress.update(done, source.size);
    });
    try {
      const { dialect, batches } = await openCsv(pieces, options, pacer);
      const raw = new RawTable(options, pacer, { position: mayOnlyCount ? position : undefined });
      for await (const records of batches) await raw.append(records);
      const table = await raw.end();
      if (!raw.onlyCounts) return { ...table, delimiter: dialect.delimiter };
    } finally {
      await pieces.return(undefined);
    }
  }
}
